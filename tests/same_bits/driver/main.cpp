// Prints the hash of each play in a file that same_bits_writer made, and then one hash of them all.

#include <cstdio>

#include "portable/hash_play.hpp"
#include "portable/whole_file.hpp"

int main(int argc, char** argv) try {
  using namespace retap::test;
  if (argc != 2) throw retap::Error("usage: same_bits_driver PLAYS");
  const std::string bytes = file_bytes(argv[1]);
  TraceHash all;
  for (ByteReader in(bytes); !in.done();) {
    const Play play = read_play(in);
    const TraceHash hash = hash_play(play);
    std::fputs(hash.line(play.name).c_str(), stdout);
    all.add(hash);
  }
  std::fputs(all.line("all").c_str(), stdout);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
