// The keyboard firmware ZMK's own tests of its combos, played through chords under `delay`.

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "rig.hpp"
#include "support/places.hpp"
#include "support/scratch.hpp"

namespace retap::test {
namespace {

using Json = nlohmann::json;

std::string key_at(const Json& position) {
  return fmt::format("joy.button{}", position.get<int>());
}

std::string zmk_bindings(const Json& config) {
  std::string toml;
  const auto bind = [&](const Json& binding, const std::string& source) {
    const std::string name = binding;
    if (name != "none")
      toml += fmt::format("[[bind]]\naction = '{}'\n{}\n", name.substr(3), source);
  };
  Json keys = config.at("layers").at(0);
  for (const Json& combo : config.at("combos")) {
    const Json& positions = combo.at("key_positions");
    // A combo of one key takes the place of that key's own binding.
    if (positions.size() == 1) {
      keys[positions[0].get<int>()] = combo.at("binding");
      continue;
    }
    std::string members;
    for (const Json& position : positions) members += "'" + key_at(position) + "',";
    bind(combo.at("binding"),
         fmt::format("chord = [{}]\nwithin = '{}ms'", members, combo.at("timeout_ms").get<int>()));
  }
  for (std::size_t i = 0; i < keys.size(); ++i) bind(keys[i], "control = '" + key_at(i) + "'");
  return toml;
}

Json keys_sent(const Json& example) {
  const Bindings bindings = parse_bindings(zmk_bindings(example.at("config")), "zmk.toml");
  Rig rig(bindings);
  for (const Json& event : example.at("events")) {
    rig.set(event[0].get<int>() * 1ms, key_at(event[1]), event[2].get<bool>() ? 1 : 0);
  }
  rig.input.run_to(example.at("end_ms").get<int>() * 1ms, rig);
  Json sent = Json::array();
  for (const InputEvent& event : rig.events) {
    const bool up = event.kind == EventKind::end || event.kind == EventKind::cancel;
    if (event.kind == EventKind::start || (up && !example.contains("expected_presses_only"))) {
      sent.push_back(Json::array({bindings.actions[static_cast<int>(event.action)].name, !up}));
    }
  }
  return sent;
}

TEST(Zmk, EachPlainComboCaseAgreesOrDiffersByARule) {
  SKIP_WITHOUT_SHARED();
  struct Difference {
    std::string rule;
    std::string sent;
  };
  const std::map<std::string, Difference> differences{
      {"slowrelease-enabled",
       {"a chord ends at the first release", R"([["C",true],["C",false],["D",true],["D",false]])"}},
      {"press-timeout",
       {"a waiting single is let go by its own release, not by another button's",
        R"([["A",true],["A",false],["B",true],["B",false]])"}},
      {"require-prior-idle",
       {"a chord fires when all are down within its window, whatever came before",
        R"([["A",true],["A",false],["X",true],["X",false],["X",true],["X",false],["X",true],
            ["X",false],["A",true],["A",false],["Y",true],["Y",false]])"}}};

  int agreeing = 0;
  const Json file = Json::parse(read_whole_file(shared_path("captures/zmk/combo.json")));
  for (const Json& example : file.at("cases")) {
    if (!example.at("plain").get<bool>()) continue;
    const std::string name = example.at("name");
    const Json sent = keys_sent(example);
    agreeing += sent == example.at("expected") ? 1 : 0;
    if (const auto found = differences.find(name); found != differences.end()) {
      EXPECT_EQ(sent.dump(), Json::parse(found->second.sent).dump()) << found->second.rule;
    } else {
      EXPECT_EQ(sent.dump(), example.at("expected").dump()) << name;
    }
  }
  EXPECT_EQ(agreeing, 15);
}

}  // namespace
}  // namespace retap::test
