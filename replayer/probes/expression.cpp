#include "probes/expression.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <utility>

#include "base/quoting.hpp"
#include "retap/error.hpp"

namespace retap::inline probes {
namespace {

constexpr std::size_t kLongestExpression = 1000;
constexpr std::string_view kOperator = "operator";

bool is_name_letter(char letter) {
  const auto code = static_cast<unsigned char>(letter);
  return std::isalnum(code) != 0 || letter == '_' || letter == '$' || code >= 0x80;
}

/// As `parameter_words` spells them, without blanks: with no scope, template argument or last
/// `const`.
std::string plain_parameters(std::string_view text) {
  std::string plain;
  int depth = 0;
  for (const char letter : text.substr(0, text.rfind(')') + 1)) {
    depth += letter == '<' ? 1 : 0;
    if (depth == 0 && letter != ':') plain += letter;
    while (depth == 0 && letter == ':' && is_name_letter(plain.back())) plain.pop_back();
    depth -= letter == '>' ? 1 : 0;
  }
  return without_blanks(plain);
}

class ExpressionReader {
 public:
  explicit ExpressionReader(std::string_view text) : whole_(text), rest_(text) {
    if (text.size() > kLongestExpression) throw Error("past the limit of 1,000 letters a probe");
  }

  Expression expression() {
    skip_blanks();
    const std::string_view start = rest_;
    if (accept("*")) return around(Expression::Kind::target, expression(), start);
    Expression whole = primary();
    while (true) {
      if (accept("[")) {
        Expression index = expression();
        expect("]");
        whole = around(Expression::Kind::element, std::move(whole), start);
        whole.operands.push_back(std::move(index));
      } else if (accept(".") || accept("->")) {
        whole = member_of(std::move(whole), start);
      } else {
        return whole;
      }
    }
  }

  SourceName function() {
    SourceName found = name();
    skip_blanks();
    if (rest_.starts_with('(')) found.parameters = plain_parameters(std::exchange(rest_, {}));
    found.text = whole_;
    return found;
  }

  void finish() {
    skip_blanks();
    if (rest_.empty()) return;
    fail(rest_.find_first_of("<>=") == 0 || rest_.starts_with("!=")
             ? "a space on each side of the comparison"
             : "the end; a probe reads one variable, and neither calls nor calculates");
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    throw Error(fmt::format("in {}, {}: expected {}", quote(whole_),
                            rest_.empty() ? "at the end" : "before " + quote(rest_), expected));
  }

  void skip_blanks() {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  }

  bool accept(std::string_view sign) {
    skip_blanks();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  void expect(std::string_view sign) {
    if (!accept(sign)) fail(quote(sign));
  }

  std::string take(std::size_t size) {
    std::string taken(rest_.substr(0, size));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[nodiscard]] std::string since(std::string_view start) const {
    return std::string(start.substr(0, start.size() - rest_.size()));
  }

  [[nodiscard]] Expression around(Expression::Kind kind, Expression inner,
                                  std::string_view start) const {
    Expression outer{.kind = kind, .text = since(start)};
    outer.operands.push_back(std::move(inner));
    return outer;
  }

  Expression member_of(Expression owner, std::string_view start) {
    const std::string member = identifier();
    const bool is_size = member == "size" && accept("()");
    Expression outer = around(is_size ? Expression::Kind::size : Expression::Kind::member,
                              std::move(owner), start);
    outer.name.text = member;
    return outer;
  }

  Expression primary() {
    if (accept("(")) {
      Expression inner = expression();
      expect(")");
      return inner;
    }
    const std::string_view start = rest_;
    Expression found{.kind = Expression::Kind::number};
    const auto [end, error] =
        std::from_chars(rest_.data(), rest_.data() + rest_.size(), found.number);
    if (error == std::errc{} && file_size() == 0) {
      take(end - rest_.data());
    } else {
      found = {.name = name()};
    }
    found.text = found.name.text = since(start);
    return found;
  }

  /// How much of the rest is a file's name before a single colon.
  [[nodiscard]] std::size_t file_size() const {
    const std::size_t colon = rest_.find_first_of(":[]()<> ");
    const bool is_file = colon != std::string_view::npos && rest_[colon] == ':' &&
                         !rest_.substr(colon).starts_with("::");
    return is_file ? colon : 0;
  }

  SourceName name() {
    SourceName found{.file = take(file_size())};
    if (!found.file.empty()) expect(":");
    found.is_global = accept("::");
    do {
      found.parts.push_back(name_part());
    } while (accept("::"));
    return found;
  }

  std::string name_part() {
    std::string part = accept("~") ? "~" : "";
    part += identifier();
    if (part == kOperator) {
      skip_blanks();
      return part + without_blanks(take(rest_.find('(', 1)));
    }
    if (!rest_.starts_with('<')) return part;
    int depth = 0;
    for (std::size_t at = 0; at < rest_.size(); ++at) {
      depth += (rest_[at] == '<' ? 1 : 0) - (rest_[at] == '>' ? 1 : 0);
      if (depth == 0) return part + without_blanks(take(at + 1));
    }
    return part;
  }

  std::string identifier() {
    skip_blanks();
    std::size_t size = 0;
    while (size < rest_.size() && is_name_letter(rest_[size])) ++size;
    if (size == 0) fail("a name");
    return take(size);
  }

  std::string_view whole_;
  std::string_view rest_;
};

}  // namespace

Expression parse_expression(std::string_view text) {
  ExpressionReader reader(text);
  Expression expression = reader.expression();
  reader.finish();
  return expression;
}

SourceName parse_function_name(std::string_view text) {
  ExpressionReader reader(text);
  SourceName name = reader.function();
  reader.finish();
  return name;
}

std::string_view without_template(std::string_view name) {
  const bool is_operator = name.starts_with(kOperator) && name.size() > kOperator.size() &&
                           !is_name_letter(name[kOperator.size()]);
  return is_operator ? name : name.substr(0, name.find('<'));
}

std::string without_blanks(std::string_view text) {
  std::string joined(text);
  std::erase(joined, ' ');
  return joined;
}

}  // namespace retap::inline probes
