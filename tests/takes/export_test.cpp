#include <evemu.h>
#include <linux/input.h>

#include <nlohmann/json.hpp>

#include "export/exporter.hpp"
#include "support/places.hpp"
#include "takes.hpp"

namespace retap::test {
namespace {

class Export : public testing::Test {
 protected:
  Export() {
    Take take = pad_take();
    take.header.devices[0].name = "Bad\x1b[2J\nE: \xff";
    take.header.channels[1].label = "=1+1";
    take.add({.time = 1ms, .index = 0, .value = -16384});
    take.add({.time = 1ms, .index = 1, .value = 1});
    take.add({.time = 2ms, .index = 2, .value = -1});
    take.add({.time = 3ms, .index = 2, .value = 0});
    take.add({.time = 4ms, .kind = RecordKind::bookmark, .text = "@a, \"b\";=c"});
    take.add({.time = 5ms, .kind = RecordKind::checkpoint, .text = "bytes"});
    save_take(take, path);
  }

  std::string exported(const std::string& format, const std::string& device = "") {
    std::string text;
    left_out = export_take(path, {format, device}, [&](std::string_view more) { text += more; });
    return text;
  }

  Scratch scratch;
  std::string path = scratch.path("a.take");
  Lines left_out;
};

TEST_F(Export, TextReadsAsAScriptDoes) {
  EXPECT_THAT(exported("text"), HasSubstr("at 1ms move pad.lefty to 0.5\n"
                                          "at 1ms press pad.a\n"
                                          "at 2ms press pad.dpup\n"
                                          "at 3ms release pad.dpup\n"));
  EXPECT_THAT(left_out, ElementsAre("checkpoints (1)"));
}

TEST_F(Export, CsvKeepsTextFromBeingAFormula) {
  EXPECT_EQ(exported("csv"),
            "time_us,kind,device,control,value,label,raw,late_us,text\n"
            "1000,value,pad,pad.lefty,0.5,lefty,-16384,0,\n"
            "1000,value,pad,pad.a,1,'=1+1,1,0,\n"
            "2000,value,pad,pad.dpup,1,hat,-1,0,\n"
            "3000,value,pad,pad.dpup,0,hat,0,0,\n"
            "4000,bookmark,,,,,,0,\"'@a, \"\"b\"\";'=c\"\n");
}

TEST_F(Export, EveryJsonLineParses) {
  std::istringstream lines(exported("jsonl"));
  std::vector<nlohmann::json> objects;
  for (std::string line; std::getline(lines, line);) objects.push_back(nlohmann::json::parse(line));
  ASSERT_EQ(objects.size(), 12U);
  EXPECT_EQ(objects[6], R"({"kind": "value", "t_us": 1000, "device": "pad", "channel": 0,
                            "control": "pad.lefty", "raw": -16384, "value": 0.5})"_json);
}

TEST_F(Export, LibevemuReadsTheEvemu) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(
      std::fopen(scratch.write("a.evemu", exported("evemu")).c_str(), "r"), std::fclose);
  const std::unique_ptr<evemu_device, void (*)(evemu_device*)> device(evemu_new(nullptr),
                                                                      evemu_delete);
  ASSERT_GT(evemu_read(device.get(), file.get()), 0);
  EXPECT_TRUE(evemu_has_event(device.get(), EV_KEY, BTN_SOUTH));
  EXPECT_EQ(evemu_get_abs_minimum(device.get(), ABS_Y), -32768);

  std::vector<std::array<long, 4>> events;
  for (input_event event{}; evemu_read_event(file.get(), &event) > 0;) {
    if (event.type != EV_SYN)
      events.push_back({event.input_event_usec, event.type, event.code, event.value});
  }
  EXPECT_EQ(events, (decltype(events){{1000, EV_ABS, ABS_Y, -16384},
                                      {1000, EV_KEY, BTN_SOUTH, 1},
                                      {2000, EV_KEY, BTN_DPAD_UP, 1},
                                      {3000, EV_KEY, BTN_DPAD_UP, 0}}));
}

TEST_F(Export, EvemuImportsAsTheSameControls) {
  for (const char* text :
       {"at 1ms tap pad.x\nat 2ms tap pad.y\nat 3ms move pad.rstick to 1 -1\n"
        "at 4ms tap pad.righttrigger\nat 5ms tap pad.dpleft\nat 6ms tap pad.start",
        "at 1ms press key.w\nat 2ms repeat key.w",
        "at 1ms move mouse.move by 3 -4\nat 2ms move mouse.wheel by 1\nat 3ms tap mouse.left",
        "at 1ms tap joy.button7\nat 2ms move joy.axis3 to -1"}) {
    path = scratch.write("a.txt", text);
    EXPECT_EQ(samples_of(take_from_text(exported("evemu"))), samples_of(load_take(path)));
  }
}

TEST_F(Export, EvemuKeepsAGenericPadsNinthButtonApartFromItsTrigger) {
  path = scratch.write(
      "a.txt", "N: Pad\nA: 02 0 255 0 0\nE: 0.000000 0001 0138 1\nE: 0.100000 0003 0002 255\n");
  const Lines samples = samples_of(load_take(path));
  EXPECT_THAT(samples, testing::Contains("0 pad.extra8 1"));
  EXPECT_EQ(samples_of(take_from_text(exported("evemu"))), samples);
}

TEST_F(Export, EvemuHoldsOneDeviceAndNamesTheOthers) {
  path = scratch.write("a.txt", "at 1ms press pad.a\nat 2ms tap key.w");
  EXPECT_THAT(exported("evemu"), HasSubstr("E: 0.002000 0001 0011 0001\n"));
  EXPECT_THAT(left_out, ElementsAre("the samples of pad, which --device pad exports (1)"));
  EXPECT_THAT(exported("evemu", "pad"), HasSubstr("E: 0.001000 0001 0130 0001\n"));
}

TEST_F(Export, RealLogsSurviveTextAndEvemu) {
  SKIP_WITHOUT_SHARED();
  for (const char* log :
       {"evemu/xbox360_madcatz.evemu", "evemu/keyboard_batman.evemu", "evemu/mouse_rat5.events",
        "evtest/xbox_one_s.txt", "getevent/touch_numeric.txt"}) {
    path = shared_path(std::string("captures/") + log);
    const Take original = load_take(path);
    for (const char* format : {"text", "evemu"}) {
      const Take back = take_from_text(exported(format));
      EXPECT_EQ(samples_of(back), samples_of(original)) << log << " as " << format;
      EXPECT_EQ(back.end, original.end) << log << " as " << format;
    }
  }
}

TEST_F(Export, TheCommandReplacesATakeOnlyByForce) {
  const Outcome refused = scratch.shell("retap export a.take -o a.take");
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, HasSubstr("--force"));
  const Outcome forced = scratch.shell("retap export a.take --format csv -o a.take --force");
  EXPECT_THAT(forced.err, HasSubstr("retap: left out checkpoints (1)\n"));
  EXPECT_THAT(scratch.read("a.take"), testing::StartsWith("time_us,"));
}

}  // namespace
}  // namespace retap::test
