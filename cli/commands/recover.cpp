#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "commands/subcommands.hpp"
#include "export/take_json.hpp"
#include "support/take_flags.hpp"
#include "take/salvage.hpp"

namespace retap {
namespace {

struct RecoverFlags {
  std::string file;
  NewTakeFlags take;
};

void print_salvage(const Salvage& salvage) {
  for (const LostSpan& span : salvage.lost) {
    fmt::print("lost from {} to {}, which is marked as a gap\n", format_time(span.from),
               format_time(span.to));
  }
  if (!salvage.had_end) {
    fmt::print("the take had no end record, so anything after {} is lost\n",
               format_time(salvage.duration));
  } else if (salvage.bytes_after_end > 0) {
    fmt::print(
        "left out the {} bytes after the take's end; if they are another take, `tail -c {}` gives "
        "it\n",
        salvage.bytes_after_end, salvage.bytes_after_end);
  } else if (salvage.lost.empty()) {
    fmt::print("nothing was lost\n");
  }
  if (salvage.dropped_hashes > 0) {
    fmt::print("dropped the game's frame hashes after the gap, since a replay cannot match them\n");
  }
}

void print_salvage_json(const TakeSummary& written, const Salvage& salvage) {
  nlohmann::ordered_json json = summary_json(written);
  json["had_end"] = salvage.had_end;
  json["dropped_hashes"] = salvage.dropped_hashes;
  json["bytes_after_end"] = salvage.bytes_after_end;
  json["lost"] = nlohmann::ordered_json::array();
  for (const LostSpan& span : salvage.lost) {
    json["lost"].push_back({{"from_us", span.from.count()}, {"to_us", span.to.count()}});
  }
  fmt::print("{}\n", ascii_json(json));
}

ExitStatus recover_file(const RecoverFlags& options) {
  Salvage salvage;
  const TakeSummary written =
      options.take.write([&](RecordSink& sink) { salvage = salvage_take(options.file, sink); });
  if (options.take.json) {
    print_salvage_json(written, salvage);
  } else {
    options.take.report(written);
    print_salvage(salvage);
  }
  return kFine;
}

CommandBody declare_recover(Flags& flags) {
  const auto options = std::make_shared<RecoverFlags>();
  flags.required("FILE", options->file, "A take that is cut or corrupt");
  options->take.declare(flags);
  return [options](const Invocation&) { return recover_file(*options); };
}

}  // namespace

Subcommand recover_command() {
  return {"recover", "Save what is whole of a cut or corrupt take",
          "retap recover crashed.take -o saved.take", declare_recover};
}

}  // namespace retap
