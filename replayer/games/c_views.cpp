#include "games/c_views.hpp"

#include "games/game_requests.hpp"
#include "support/names.hpp"

namespace retap {

const retap_input* CViews::of(const FrameInput& input) {
  names_.clear();
  samples_.clear();
  actions_.clear();
  values_.clear();
  for (std::size_t i = 0; i < input.samples.size(); ++i) {
    const Sample& sample = input.samples[i];
    samples_.push_back(
        {sample_kind_name(sample.kind).data(),
         names_device(sample.kind) ? keep(device_name(sample.device)) : "",
         names_control(sample.kind) ? keep(control_name(sample.device, sample.control)) : "",
         sample.value.to_double(), sample.raw, sample.time.count(),
         static_cast<retap_id>(input.sample_events[i])});
  }
  for (const ActionEvent& action : input.actions) {
    actions_.push_back({action_kind_name(action.kind).data(),
                        keep(with_player(action.action, action.player)), action.time.count(),
                        static_cast<retap_id>(action.id)});
  }
  for (const ActionValue& value : input.values) {
    if (value.value != 0) {
      values_.push_back({keep(with_player(value.name, value.player)), value.value});
    }
  }
  input_ = {samples_.data(), samples_.size(), actions_.data(),
            actions_.size(), values_.data(),  values_.size()};
  return &input_;
}

const retap_result* CViews::of(CommandResult result) {
  outcome_ = std::move(result);
  conflicts_.clear();
  for (const std::string& action : outcome_.conflicts) conflicts_.push_back(action.c_str());
  result_ = {outcome_.obeyed() ? nullptr : outcome_.refusal.c_str(), conflicts_.data(),
             conflicts_.size()};
  return &result_;
}

}  // namespace retap
