#pragma once

#include <string>

#include "base/json.hpp"
#include "html/raw_axes.hpp"
#include "html/stretch.hpp"

namespace retap {

/// Gathers what the page draws of one run, as it streams by, in bounded memory.
class Timeline {
 public:
  /// `interest` must outlive this.
  explicit Timeline(const Interest& interest);

  void add(const TraceFrame& frame);
  void add(const Sample& sample) { raw_.add(sample); }
  /// Tells which values are the sticks' filtered forms.
  void use(const Bindings& bindings) { bindings_ = bindings; }

  [[nodiscard]] std::string finish_trace();
  [[nodiscard]] std::string finish_raw();

 private:
  struct FrameEnd {
    Micros time;
    std::int64_t index;
  };

  struct Text {
    Micros time;
    std::string name;
    std::string text;
  };

  [[nodiscard]] Json events_json() const;
  [[nodiscard]] Json texts_json() const;

  Stretch<FrameEnd> frames_;
  Stretch<TraceEvent> events_;
  Stretch<Text> texts_;
  Curves values_;
  RawAxes raw_;
  Bindings bindings_;
  Micros end_{};
};

}  // namespace retap
