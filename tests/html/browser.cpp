#include "browser.hpp"

#include <cstring>
#include <iostream>

namespace retap::test {

using nlohmann::json;

namespace {

constexpr const char* kListening = "started successfully on port ";

json move_to(Browser::Point point) {
  return {{"type", "pointerMove"}, {"x", point.x}, {"y", point.y}};
}

}  // namespace

Browser::Browser(const std::string& path)
    : driver_(scratch_, "env HOME=\"$PWD\" TMPDIR=\"$PWD\" chromedriver --port=0") {
  if (!driver_.says(kListening) || !eventually([&] { return driver_.out().ends_with(".\n"); })) {
    throw std::runtime_error("chromedriver did not start: " + driver_.err());
  }
  const std::string said = driver_.out();
  const int port = std::stoi(said.substr(said.find(kListening) + std::strlen(kListening)));
  address_ = "http://127.0.0.1:" + std::to_string(port) + "/session";
  // Chromium's sandbox does not start as root, which CI is.
  const json session = request("POST", "", json::parse(R"({"capabilities": {"alwaysMatch": {
      "goog:loggingPrefs": {"browser": "ALL"},
      "timeouts": {"script": 120000},
      "goog:chromeOptions": {"args": ["--headless", "--no-sandbox", "--disable-gpu",
          "--disable-dev-shm-usage", "--window-size=1400,1200", "--no-proxy-server",
          "--remote-debugging-pipe", "--host-resolver-rules=MAP * ~NOTFOUND"]}}}})"));
  address_ += '/' + session.at("sessionId").get<std::string>();
  open(path);
}

Browser::~Browser() {
  try {
    request("DELETE", "", json::object());
  } catch (const std::exception& failure) {
    std::cerr << "the browser did not close: " << failure.what() << '\n';
  }
}

json Browser::request(const std::string& method, const std::string& path, const json& body) {
  const Outcome outcome =
      scratch_.shell("curl -sS --fail-with-body --noproxy '*' --max-time 180 -X " + method +
                     " --json " + shell_word(body.dump()) + ' ' + address_ + path);
  if (outcome.status != 0) throw std::runtime_error(path + ": " + outcome.err + outcome.out);
  return json::parse(outcome.out).at("value");
}

void Browser::open(const std::string& path) {
  request("POST", "/url", {{"url", "file://" + path}});
  settle();
}

json Browser::evaluate(const std::string& expression) {
  const std::string script = R"(
      const $ = (selector) => document.querySelector(selector);
      const $$ = (selector) => [...document.querySelectorAll(selector)];
      return )" + expression;
  return request("POST", "/execute/sync", {{"script", script}, {"args", json::array()}});
}

void Browser::settle() {
  const bool settled = eventually([&] {
    const json busy = evaluate(R"(new Promise((done) => requestAnimationFrame(() =>
                                      setTimeout(() => done(document.body.ariaBusy)))))");
    if (const std::string said = console(); !said.empty()) {
      throw std::runtime_error("the page wrote to the console: " + said);
    }
    return busy == "false";
  });
  if (!settled) throw std::runtime_error("the page stayed busy");
}

std::string Browser::text(const std::string& selector) {
  return evaluate("$(" + json(selector).dump() + ").innerText");
}

Browser::Point Browser::middle_of(const std::string& selector) {
  const json box = evaluate(R"(((found) => {
      found.scrollIntoView({block: "nearest"});
      return found.getBoundingClientRect();
    })($()" + json(selector).dump() +
                            "))");
  const auto middle = [&](const char* start, const char* size) {
    return static_cast<int>(box.at(start).get<double>() + box.at(size).get<double>() / 2);
  };
  return {middle("x", "width"), middle("y", "height")};
}

void Browser::act(const std::string& device, const json& actions) {
  const json source{{"type", device}, {"id", device}, {"actions", actions}};
  request("POST", "/actions", {{"actions", json::array({source})}});
  settle();
}

void Browser::drag(Point from, Point to) {
  act("pointer", {move_to(from),
                  {{"type", "pointerDown"}, {"button", 0}},
                  move_to(to),
                  {{"type", "pointerUp"}, {"button", 0}}});
}

void Browser::turn_wheel(Point point, int pixels) {
  const json scroll{
      {"type", "scroll"}, {"x", point.x}, {"y", point.y}, {"deltaX", 0}, {"deltaY", pixels}};
  act("wheel", json::array({scroll}));
}

void Browser::type(const std::string& keys) {
  json actions = json::array();
  for (const json& key : evaluate("[..." + json(keys).dump() + "]")) {
    actions.push_back({{"type", "keyDown"}, {"value", key}});
    actions.push_back({{"type", "keyUp"}, {"value", key}});
  }
  act("key", actions);
}

std::string Browser::console() {
  std::string lines;
  for (const json& entry : request("POST", "/se/log", {{"type", "browser"}})) {
    lines += entry.at("message").get<std::string>() + '\n';
  }
  return lines;
}

}  // namespace retap::test
