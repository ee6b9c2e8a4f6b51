// This suite is a user's test program too. Its tests start it again, on scripts of their own.

#include <cstdlib>

#include "consumer/hopper.hpp"
#include "retap/gtest.hpp"

namespace {

class FragileHopper final : public Hopper {
 public:
  void frame(retap::Session& session, const retap::Frame& frame) override {
    if (frame.index == 3) std::abort();
    Hopper::frame(session, frame);
  }
};

}  // namespace

int main(int argc, char** argv) {
  const retap::Games games{
      {"hopper", [](const auto&) { return std::make_unique<Hopper>(); }},
      {"fragile", [](const auto&) { return std::make_unique<FragileHopper>(); }}};
  const char* scripts = std::getenv("SCRIPTS_UNDER_TEST");
  return retap::gtest::main(argc, argv, games, scripts != nullptr ? scripts : "");
}
