#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "support/process.hpp"

namespace retap::test {

/// Headless Chromium, driven over WebDriver on the loopback interface. It can look up no host.
/// Elements are named by CSS selectors. Each call throws if the browser refuses it, and each
/// action if the page has written anything to the console.
class Browser {
 public:
  /// Opens the file, and waits until the page has drawn itself.
  explicit Browser(const std::string& path);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  void open(const std::string& path);

  /// The value of a JavaScript expression, in which `$` and `$$` select one element and all.
  nlohmann::json evaluate(const std::string& expression);
  /// As a reader sees it.
  std::string text(const std::string& selector);

  struct Point {
    int x = 0;
    int y = 0;
  };

  /// In the window, after scrolling there.
  Point middle_of(const std::string& selector);

  void click(const std::string& selector) { click(middle_of(selector)); }
  void click(Point point) { drag(point, point); }
  void drag(Point from, Point to);
  void turn_wheel(Point point, int pixels);
  /// One key after another; `kEnter` and the like stand for keys that have no letter.
  void type(const std::string& keys);

  static constexpr const char* kEnter = "\uE007";
  static constexpr const char* kRightArrow = "\uE014";

 private:
  nlohmann::json request(const std::string& method, const std::string& path,
                         const nlohmann::json& body);
  void act(const std::string& device, const nlohmann::json& actions);
  /// What the console got since the last call, a line each.
  std::string console();
  void settle();

  Scratch scratch_;
  Process driver_;
  std::string address_;
};

}  // namespace retap::test
