#include <gmock/gmock.h>

#include "retap/bindings_file.hpp"
#include "retap/error.hpp"

namespace retap::test {
namespace {

std::string refusal(const std::string& toml) {
  try {
    parse_bindings(toml, "b");
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

// In each of these, `keys` start on line 4.
std::string button(const std::string& keys) {
  return refusal("\n[[bind]]\naction = 'jump'\n" + keys);
}

std::string axis2(const std::string& keys) {
  return refusal("action.move.type = 'axis2'\n[[bind]]\naction = 'move'\n" + keys);
}

/// The filter is on line 6.
std::string filter(const std::string& keys, const std::string& control = "pad.lstick") {
  return axis2("control = '" + control + "'\nfilters = [\n{ " + keys + " }]");
}

using testing::StartsWith;

TEST(Refusals, AnActionInAnotherLetterCaseIsNoNewAction) {
  EXPECT_THAT(button("control = 'pad.a'\n[action.Jump]\nbuffer = '1s'"),
              StartsWith(R"(b:3: the action "jump" differs from "Jump" only in letter case)"));
  EXPECT_EQ(button("control = 'pad.a'\n[action.Jump]\n[action.jump]"), "no error");
}

TEST(Refusals, DebounceRepeatAndModifiersNeedABindingThatSuitsThem) {
  for (const auto& [keys, message] : std::initializer_list<std::pair<std::string, std::string>>{
           {"control = 'pad.a'\ndebounce = '2s'", "b:5: debounce = 2s is out of range"},
           {"control = 'pad.lefttrigger'\ndebounce = '5ms'", "b:5: debounce is for buttons"},
           {"control = 'pad.a'\nrepeat = '0ms'", "b:5: repeat = 0ms is out of range"},
           {"control = 'pad.a'\nrepeat_delay = '1s'", "b:5: repeat_delay needs a repeat"},
           {"control = 'pad.a'\ntaps = 2\nrepeat = '1s'",
            R"(b:6: repeat needs an action that stays down, but "taps" ends it at once)"},
           {"control = 'mouse.wheel:up'\nrepeat = '1s'", "b:5: repeat needs an action that stays"},
           {"control = 'key.f'\nmodifiers = ['key.g',\n'key.f']",
            "b:6: key.f is a control of this binding"},
           {"control = 'key.f'\nmodifiers = ['key.g', 'key.g']",
            "b:5: the modifiers have key.g twice"},
           {"control = 'key.f'\nmodifiers = 'key.left_ctl'",
            R"(b:5: unknown control "key.left_ctl"; did you mean "key.left_ctrl"?)"},
           {"control = 'key.f'\nmodifiers = 'mouse.wheel:up'",
            "b:5: mouse.wheel:up is never held down"}}) {
    EXPECT_THAT(button(keys), StartsWith(message));
  }
  EXPECT_THAT(axis2("control = 'pad.lstick'\nrepeat = '1s'"),
              StartsWith("b:5: repeat is for button actions"));
}

TEST(Refusals, ADirectionNeedsFourButtonsOrAWheel) {
  const std::string walk = "\n[action.walk]\ntype = 'axis2'\n[[bind]]\naction = 'walk'\n";
  const std::string keys =
      "composite = { up = 'key.w', left = 'key.a', down = 'key.s', right = 'key.d' }";
  const std::string pad =
      "composite = { up = 'pad.dpup', left = 'pad.dpleft', down = 'pad.dpdown', right = 'pad.a' }";
  EXPECT_EQ(button("control = 'walk:up'" + walk + keys), "no error");
  EXPECT_EQ(button("control = 'wlak:up'" + walk + keys),
            R"(b:4: unknown control "wlak:up"; did you mean "walk:up"?)");
  EXPECT_THAT(button("control = 'walk:up'" + walk + "control = 'pad.lstick'"),
              StartsWith(R"(b:4: "walk:up" needs "walk" to have a composite)"));
  EXPECT_EQ(button("control = 'walk:up'" + walk + keys + "\n[[bind]]\naction = 'walk'\n" + pad),
            R"(b:4: "walk" has several composites; write "key.w+a+s+d:up" or )"
            R"("pad.dpup+dpleft+dpdown+a:up")");
  EXPECT_EQ(button("control = 'pad.dpad'"),
            R"(b:4: "pad.dpad" is four buttons; name a direction, such as "pad.dpad:up")");
  EXPECT_THAT(button("control = 'mouse.wheel:up'\nhold = '1s'"),
              StartsWith("b:4: mouse.wheel:up is never held down"));
  EXPECT_THAT(axis2("control = 'mouse.wheel:up'"),
              StartsWith("b:4: mouse.wheel:up can only start a button action"));
}

TEST(Refusals, OppositeNamesAxesThatTheCompositeHas) {
  const std::string sides = "composite = { left = 'key.a', right = 'key.d' }\nopposite = ";
  EXPECT_EQ(axis2(sides + "{ x = 'lsat' }"),
            R"(b:5: unknown opposite "lsat"; did you mean "last"?)");
  EXPECT_THAT(axis2(sides + "{ z = 'last' }"), StartsWith(R"(b:5: unknown key "z")"));
  EXPECT_THAT(axis2(sides + "{ y = 'last' }"), StartsWith("b:5: opposite has a rule for y"));
}

TEST(Refusals, UnknownNamesGetTheirLineAndTheNearestName) {
  EXPECT_EQ(refusal("\n[[bnid]]"), R"(b:2: unknown key "bnid"; did you mean "bind"?)");
  EXPECT_EQ(refusal("[action.a]\nbufer = '1s'"),
            R"(b:2: unknown key "bufer"; did you mean "buffer"?)");
  EXPECT_EQ(button("contrl = 'pad.a'"), R"(b:4: unknown key "contrl"; did you mean "control"?)");
  EXPECT_EQ(button("chord = ['pad.a',\n'pad.strat']"),
            R"(b:5: unknown control "pad.strat"; did you mean "pad.start"?)");
  EXPECT_EQ(button("control = 'pad.a'\ncontext = 'meun'\n[context.menu]"),
            R"(b:5: unknown context "meun"; did you mean "menu"?)");
  EXPECT_EQ(button("control = 'pad.a'\n[action.b]\ninterrupts = ['jmup']"),
            R"(b:6: unknown action "jmup"; did you mean "jump"?)");
  EXPECT_EQ(button("control = 'pad.a'\n[context.menu]\non = { jump = 'men' }"),
            R"(b:6: unknown context "men"; did you mean "menu"?)");
  EXPECT_EQ(button("chord = ['pad.a', 'pad.b']\npolicy = 'overide'"),
            R"(b:5: unknown policy "overide"; did you mean "override"?)");
  EXPECT_EQ(filter("kind = 'lopass'"), R"(b:6: unknown filter "lopass"; did you mean "lowpass"?)");
  EXPECT_EQ(filter("kind = 'deadzone', iner = 0.1"),
            R"(b:6: unknown key "iner"; did you mean "inner"?)");
  EXPECT_EQ(refusal("[device.joi1]"), R"(b:1: unknown device "joi1"; did you mean "joy1"?)");
}

TEST(Refusals, WrongTypesSayWhatIsWanted) {
  EXPECT_EQ(button("control = 'pad.a'\nhold = 400"),
            R"(b:5: hold must be a time with a unit, in quotes, such as "100ms", not 400)");
  EXPECT_EQ(button("control = 'pad.a'\nconsume = 'no'"),
            R"(b:5: consume must be true or false, not "no")");
  EXPECT_EQ(button("control = ['pad.a']"), "b:4: control must be a name in quotes, not a list");
  EXPECT_EQ(refusal("action = 3"), "b:1: action must be a table, not 3");
  EXPECT_THAT(filter("kind = 'scale', by = nan"), StartsWith("b:6: by must be a number from"));
  EXPECT_THAT(filter("kind = 'scale', by = 1e-9"),
              StartsWith("b:6: by must be 0 or at least a millionth"));
  EXPECT_THAT(button("control = pad.a"), StartsWith("b:4: not valid TOML: "));
}

TEST(Refusals, ValuesOutOfRangeGiveTheRange) {
  EXPECT_EQ(filter("kind = 'deadzone', inner = 1.5"),
            "b:6: inner = 1.5 is out of range: it must be from 0 to 1");
  EXPECT_EQ(filter("kind = 'deadzone', inner = 0.6, outer = 0.5"),
            "b:6: inner = 0.6 is out of range: it must be below outer, which is 0.5");
  EXPECT_EQ(filter("kind = 'average', window = '11s'"),
            "b:6: window = 11s is out of range: it must be at most 10s");
  EXPECT_EQ(filter("kind = 'quantize', step = 0"),
            "b:6: step = 0 is out of range: it must be above 0");
  EXPECT_EQ(button("control = 'pad.lefttrigger'\npress = 2"),
            "b:5: press = 2 is out of range: it must be at most 1");
  EXPECT_EQ(button("control = 'pad.lefttrigger'\nrelease = 0.8"),
            "b:5: release = 0.8 is above press, which is 0.5");
  EXPECT_EQ(button("control = 'pad.a'\ntaps = 0"),
            "b:5: taps = 0 is out of range: it must be from 1 to 1000");
  EXPECT_EQ(refusal("[action.a]\nlasts = '1s'\nwindows = [{ tag = 't', from = '2s' }]"),
            "b:3: the window opens at 2s but closes at 1s");
  EXPECT_THAT(refusal("[device.joy1]\nid = '46d'"),
              StartsWith("b:2: an id is a vendor and a product"));
}

TEST(Refusals, ABindingHasOneWholeSource) {
  EXPECT_EQ(button(""), "b:2: the binding needs a control, a chord, a sequence or a composite");
  EXPECT_EQ(button("hold = '1s'"), R"(b:2: the binding needs the key "control")");
  EXPECT_EQ(refusal("[[bind]]\ncontrol = 'pad.a'"), "b:1: the binding needs an action");
  EXPECT_EQ(button("control = 'pad.a'\nchord = ['pad.a', 'pad.b']"),
            R"(b:4: "control" does not go with "chord")");
  EXPECT_EQ(button("control = 'pad.a'\ngap = '1s'"),
            R"(b:5: "gap" does not go with a plain control)");
  EXPECT_EQ(button("chord = ['pad.a', 'pad.a']"), "b:4: the chord has pad.a twice");
  EXPECT_EQ(button("sequence = ['pad.a',\n[]]"), "b:5: a step needs a control");
  EXPECT_THAT(button("control = 'pad.a'\nrotation = 90"),
              StartsWith("b:4: a rotation needs a stick"));
}

TEST(Refusals, TheSourceMustFitTheAction) {
  EXPECT_EQ(axis2("chord = ['pad.a', 'pad.b']"),
            R"(b:4: chord can only start a button action, but "move" has the type axis2)");
  EXPECT_EQ(
      button("composite = { left = 'key.a', up = 'key.w' }"),
      R"(b:4: a composite is an axis, but "jump" has the type button; give [action.jump] type = "axis2")");
  EXPECT_THAT(axis2("control = 'pad.gyro'"), StartsWith("b:4: pad.gyro gives 3 axes here"));
  EXPECT_THAT(axis2("control = 'pad.rstick'\n[[bind]]\naction = 'move'\ncontrol = 'mouse.move'"),
              StartsWith(R"(b:5: "move" is given both a position and a movement)"));
  EXPECT_THAT(axis2("control = 'mouse.move'\nspeed = 2"),
              StartsWith("b:5: this control already gives movement"));
}

TEST(Refusals, FiltersMustFitTheirInput) {
  EXPECT_THAT(filter("kind = 'deadzone'", "mouse.move"),
              StartsWith("b:6: deadzone cannot filter a relative axis"));
  EXPECT_EQ(filter("kind = 'tilt'"), "b:6: tilt needs the three axes of pad.accel");
  EXPECT_THAT(filter("kind = 'ir_pointer'"),
              StartsWith("b:6: ir_pointer must be the first filter"));
  EXPECT_EQ(filter("kind = 'average', window = '1s', frames = 2"),
            R"(b:6: "window" and "frames" do not go together)");
}

TEST(Refusals, AnotherStartLeavesDefaultUndeclared) {
  EXPECT_THAT(refusal("start = ['on_foot']\n[[bind]]\naction = 'a'\ncontrol = 'pad.a'"),
              StartsWith(R"(b:2: the binding is in the context "default", which neither start)"));
}

TEST(Refusals, NamesMustBeUsableInScripts) {
  EXPECT_THAT(refusal("\n[[bind]]\naction = 'a b'\ncontrol = 'pad.a'"),
              StartsWith(R"(b:3: the name of the action "a b" must be one word)"));
  EXPECT_THAT(refusal("[action.all]"), StartsWith(R"(b:1: an action cannot be named "all")"));
}

TEST(Refusals, Utf16IsCalledByItsName) {
  using namespace std::string_literals;
  for (const std::string& text : {"\xff\xfe#\0"s, "\xfe\xff\0#"s, "#\0"s, "\0#"s}) {
    EXPECT_THAT(refusal(text), StartsWith("b: this is UTF-16 text"));
  }
}

TEST(Refusals, DeepKeysCannotExhaustTheStack) {
  std::string key = "a";
  for (int i = 0; i < 4000; ++i) key += ".a";
  EXPECT_THAT(refusal(key + " = 1"), StartsWith(R"(b:1: unknown key "a")"));
  EXPECT_EQ(refusal(key + "." + key + " = 1"), "b:1: a line is limited to 4096 dots");
}

TEST(Refusals, BindingsMadeInCodeAreCheckedToo) {
  Bindings bindings{.contexts = {{"default"}}, .actions = {{"jump"}}};
  bindings.bindings.push_back({{"jump"}, Direct{parse_control("pad.a").value()}});
  EXPECT_NO_THROW(validate(bindings));
  bindings.bindings.push_back({{"jump"}, Direct{}});
  EXPECT_THAT([&] { validate(bindings); },
              testing::ThrowsMessage<Error>(StartsWith(R"(unknown control "pad.none")")));
}

}  // namespace
}  // namespace retap::test
