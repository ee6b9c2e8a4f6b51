#pragma once

#include <map>
#include <string>
#include <vector>

#include "trace/json.hpp"

namespace retap {

/// What a reader is pointed to, and so must survive when a long run is cut down.
struct Interest {
  std::vector<Micros> times{};  ///< the first matters most
  std::vector<std::string> values{};
};

/// Numbers over time, in bounded memory. Past a budget of points it keeps the lowest, the highest
/// and the last of each span of time, except near the times of interest.
class Curves {
 public:
  /// `interest` must outlive this.
  explicit Curves(const Interest& interest);

  /// Times never step back. Of several numbers at one time, the last counts.
  void add(const std::string& name, Micros time, double number);
  [[nodiscard]] bool has(const std::string& name) const { return by_name_.contains(name); }

  [[nodiscard]] Json finish();

 private:
  struct Point {
    Micros time;
    double number;
  };

  struct Curve {
    std::string name;
    std::vector<Point> points{};
  };

  void make_room(Micros now);
  void thin();
  [[nodiscard]] bool is_of_interest(Micros time) const;
  static Json curve_json(const Curve& curve);

  const Interest& interest_;
  std::vector<Curve> curves_;
  std::map<std::string, std::size_t> by_name_;
  std::size_t points_ = 0;
  std::size_t budget_;
  Micros span_{};  ///< 0 while every point is kept
  bool names_left_out_ = false;
};

}  // namespace retap
