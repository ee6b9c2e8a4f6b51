#include "sdl/picture_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "integrations/preload/link/environment.hpp"
#include "run/run_failure.hpp"

namespace retap {
namespace {

constexpr const char* kMakeRoom = "make room for pictures";

}  // namespace

PictureFile::PictureFile()
    : file_(or_cannot(memfd_create("retap-picture", MFD_CLOEXEC | MFD_ALLOW_SEALING), kMakeRoom)) {
  // Only the pages that a picture touches take any memory.
  or_cannot(ftruncate(file_.get(), preload::kPictureFileSize), kMakeRoom);
  or_cannot(fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK), kMakeRoom);
  memory_ = mmap(nullptr, preload::kPictureFileSize, PROT_READ, MAP_SHARED, file_.get(), 0);
  or_cannot(memory_ == MAP_FAILED ? -1 : 0, kMakeRoom);
}

PictureFile::~PictureFile() { munmap(memory_, preload::kPictureFileSize); }

std::string PictureFile::path() const {
  return fmt::format("/proc/{}/fd/{}", getpid(), file_.get());
}

Picture PictureFile::picture(PixelSize size) const {
  if (std::min(size.width, size.height) < 1 ||
      std::max(size.width, size.height) > preload::kMaxPictureSide) {
    throw RunFailure(
        fmt::format("the game presented a picture of {} by {} pixels", size.width, size.height));
  }
  return {size,
          {static_cast<const std::uint32_t*>(memory_),
           static_cast<std::size_t>(size.width) * size.height}};
}

}  // namespace retap
