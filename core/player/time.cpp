// Timers, filter ticks and deliveries.

#include <algorithm>

#include "player/player.hpp"

namespace retap {

void Player::finish(const Turn& turn) {
  calm_.reset();
  settle_waiting(turn);
  next_timer_ = std::min({actions_.next_timer(), singles_.next_timer(*layout_),
                          sequences_.next_timer(*layout_),
                          chords_.waiting().empty() ? kNever : chords_.wait_ends(view(turn))});
}

void Player::run_timers(const Turn& turn) {
  actions_.run_timers(scene(turn));
  settle_waiting(turn);

  const RouteId charged = sequences_.run_timers(view(turn));
  if (charged != kNoId) {
    const auto serial = [this](ButtonId button) { return buttons_[button].press.serial; };
    const ButtonId last = std::ranges::max(route(charged).holders(), {}, serial);
    serve_sequence(charged, buttons_[last].press, turn);
  }
  reach_.search(*layout_, layout_->holds, [&](RouteId id) {
    if (const std::optional<Press> press = singles_.take_due(id, turn.moment.now)) {
      fire({id, press->event, press->control}, turn);
    }
  });
  finish(turn);
}

void Player::tick(const Turn& turn) {
  if (!axes_.steady()) {
    axes_.run_to(turn.moment.just_before());
    axes_.run_to(turn.moment.now);
  }
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    if (filters.steady()) continue;
    filters.run_to(turn.moment.now);
    read_filtered_button(button, turn);
  }
}

void Player::run_filters(Micros time) {
  // Filters that were at rest must also pass this instant's tick, or a command could wake them for
  // it.
  for (const ButtonId button : thresholds_.filtered()) thresholds_.filters(button).run_to(time);
  axes_.run_to(time);
}

void Player::deliver(Micros frame_length, const Turn& turn) {
  for (const ButtonId button : thresholds_.filtered()) {
    FilterChain& filters = thresholds_.filters(button);
    const Axes before = filters.position();
    filters.tick_frame(frame_length);
    if (filters.position() != before) read_filtered_button(button, turn);
  }
  axes_.deliver(frame_length);
}

void Player::restart_filters(const Turn& turn) {
  grid_start_ = turn.moment.now;
  for (const ButtonId button : thresholds_.filtered()) {
    thresholds_.filters(button).restart(turn.moment.now);
    read_filtered_button(button, turn);
  }
  axes_.restart_filters(turn.moment.now);
}

}  // namespace retap
