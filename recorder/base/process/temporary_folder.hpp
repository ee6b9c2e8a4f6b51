#pragma once

#include <string>

// Nothing temporary depends on a destructor or a signal handler. All temporary folders of a process
// and of its workers are inside one, under TMPDIR. A cleaner process waits for its owner to end, in
// whatever way, then kills what the owner forked and left running, and removes that folder.
//
//   owner ── line ──▶ cleaner       only the owner holds the line, so it drops when the owner ends
//     └─ workers, and the children of a game in the owner or a worker: all inherit the tag
//     └─ keepers: close the tag, and lock the folder until their process is gone
namespace retap::inline base {

/// Makes this process the owner, unless it or a parent is one already. Call it before forking
/// workers; the first `TemporaryFolder` does so too. Throws `Error`.
void start_cleaner();

/// In the owner: cleans up now and waits for that, as `exit` does. Safe in a signal handler.
void finish_cleaning();

/// Keeps the cleaner from removing anything until this process has ended.
void delay_cleaning();

/// An empty folder that only this user can enter. Throws `Error`.
class TemporaryFolder {
 public:
  /// `purpose` starts its name.
  explicit TemporaryFolder(const std::string& purpose);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// Absolute, and with no link in it.
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

/// A folder that lasts as long as this process, and is made if it is missing. Throws `Error`.
std::string folder_of_this_process();
/// For a worker that has ended, so that a long command does not pile them up.
void remove_folder_of_process(int process);

/// Also what a game has made read-only. Links are not followed.
void remove_tree(const std::string& path);

}  // namespace retap::inline base
