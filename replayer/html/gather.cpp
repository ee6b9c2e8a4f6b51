#include "html/gather.hpp"

#include "suite/worker.hpp"

namespace retap {

PackedRun play_and_pack(Request request, const Interest& interest) {
  Timeline timeline(interest);
  request.is_for_page = true;
  request.game.artifacts.clear();
  const Reply reply =
      run_in_worker(request, {[&](const TraceFrame& frame) { timeline.add(frame); },
                              [&](const Sample& sample) { timeline.add(sample); },
                              [&](const Bindings& bindings) { timeline.use(bindings); }});
  return {timeline.finish_trace(), timeline.finish_raw(), reply.failure};
}

}  // namespace retap
