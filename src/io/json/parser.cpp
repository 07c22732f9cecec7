#include "io/json/parser.h"

#include "core/text/inputerror.h"
#include "i18n/phrase.h"
#include "i18n/suggestion.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

namespace inferplan {
namespace {

constexpr std::size_t maxNesting = 64;
constexpr std::size_t maxValues = 5'000'000;
constexpr std::size_t maxTextBytes = 1'000'000;
constexpr std::size_t maxFileBytes = 1'000'000'000;
constexpr std::string_view jsonSpace = " \t\r\n";

/// The usual slips in typed JSON, known by what stands where the parser stopped. Empty for any other fault.
std::string adviceAt(std::string_view text, std::size_t stop, std::string_view complaint) {
    const auto says = [complaint](std::string_view words) { return complaint.find(words) != std::string_view::npos; };
    if (says("number overflow"))
        return phrase("This number is too large.");
    if (stop >= text.size())
        return phrase("The file ends too early. Close every bracket and quote, or copy the file again.");
    const std::size_t before = stop == 0 ? std::string_view::npos : text.find_last_not_of(jsonSpace, stop - 1);
    if ((text[stop] == '}' || text[stop] == ']') && before != std::string_view::npos && text[before] == ',')
        return phrase("Remove the comma before the closing bracket.");
    if (says("expected end of input"))
        return phrase("More follows the end of the JSON. Remove it, or check the brackets.");
    if (says("after backslash"))
        return phrase("Write a backslash in a text as two backslashes.");
    if (says("control character"))
        return phrase("A text lacks its closing quote, or holds a tab or a line break.");
    if (says("invalid literal"))
        return phrase("Put names and texts in straight double quotes, write numbers as plain digits, and keep nothing "
                      "outside the brackets.");
    if (says("object key") && says("unexpected number"))
        return phrase("Write numbers with a decimal point and no thousands separator, as in 1250.5.");
    if (says("expected '}'") || says("expected ']'"))
        return phrase("A comma or a closing bracket is missing before this.");
    if (says("expected ':'"))
        return phrase("A colon is missing after the field's name.");
    return {};
}

/// Fills nlohmann's tree from its events. Its own parse() has no limits, and lets a repeated field win in silence.
class CheckedParser final : public nlohmann::json_sax<nlohmann::json> {
public:
    CheckedParser(std::string_view text, std::string_view origin) : m_text(text), m_origin(origin) {}

    [[nodiscard]] nlohmann::json parse() {
        // Counting commas refuses most files with too many values long before the parser would.
        checkCount(static_cast<std::size_t>(std::ranges::count(m_text, ',')));
        nlohmann::json::sax_parse(m_text, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
        return std::move(m_root);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool string(string_t& value) override { return checkLength(value) && add(value); }
    bool start_array(std::size_t /*size*/) override { return open(nlohmann::json::array()); }
    bool start_object(std::size_t /*size*/) override { return open(nlohmann::json::object()); }
    bool end_array() override { return end_object(); }

    bool number_float(number_float_t value, const string_t& written) override {
        if (written.find_first_of("eE") == std::string::npos)
            return add(value);
        std::vector<std::uint8_t> digits(written.begin(), written.end());
        std::ranges::replace(digits, ',', '.'); // The lexer has put in the locale's decimal mark.
        return checkLength(written) && add(nlohmann::json::binary(std::move(digits)));
    }

    bool end_object() override {
        nlohmann::json closed = std::move(m_open.back().value);
        m_open.pop_back();
        return add(std::move(closed));
    }

    bool key(string_t& name) override {
        m_open.back().key = name;
        if (checkLength(name) && m_open.back().value.contains(name))
            fail(m_open.size() - 1, phrase("{} is given twice. Remove one.", inQuotes(name)));
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) override {
        const std::size_t stop = std::min(std::max<std::size_t>(position, 1) - 1, m_text.size());
        const std::string advice = adviceAt(m_text, stop, error.what());
        const std::string_view before = m_text.substr(0, stop);
        throw InputError(phrase("{}: line {}, column {}: this is not valid JSON. {}", m_origin,
                                1 + std::ranges::count(before, '\n'), stop - (before.rfind('\n') + 1) + 1,
                                advice.empty() ? phrase("Check the commas, quotes and brackets here.") : advice));
    }

private:
    struct OpenBracket {
        nlohmann::json value;
        std::string key; ///< The field that is being read, in an object.
    };

    [[noreturn]] void fail(std::size_t depth, std::string_view problem) const {
        std::string path;
        for (const auto& [value, name] : std::span(m_open).first(depth))
            path += jsonPathStep(value.is_array(), value.is_array() ? std::to_string(value.size()) : name);
        failAtJsonPath(m_origin, path, problem);
    }

    void checkCount(std::size_t values) const {
        if (values > maxValues)
            fail(0, phrase("the file holds more than {} values. Shorten it.", maxValues));
    }

    bool add(nlohmann::json value) {
        checkCount(++m_values);
        if (m_open.empty())
            m_root = std::move(value);
        else if (m_open.back().value.is_array())
            m_open.back().value.push_back(std::move(value));
        else
            m_open.back().value[m_open.back().key] = std::move(value);
        return true;
    }

    [[nodiscard]] bool checkLength(const std::string& text) const {
        if (text.size() > maxTextBytes)
            fail(m_open.size(), phrase("a value is longer than {} bytes. Shorten it.", maxTextBytes));
        return true;
    }

    bool open(nlohmann::json empty) {
        if (m_open.size() == maxNesting)
            fail(0, phrase("brackets are nested more than {} deep. Check that it is the right file.", maxNesting));
        m_open.emplace_back().value = std::move(empty);
        return true;
    }

    std::string_view m_text;
    std::string_view m_origin;
    std::vector<OpenBracket> m_open;
    nlohmann::json m_root;
    std::size_t m_values = 0;
};

} // namespace

nlohmann::json parseJson(std::string_view text, std::string_view origin) {
    if (text.find_first_not_of(jsonSpace) == std::string_view::npos)
        throw InputError(phrase("{}: the file is empty.", origin));
    if (text.size() > maxFileBytes)
        throw InputError(phrase("{}: the file is too large to read as JSON. Shorten it.", origin));
    return CheckedParser(text, origin).parse();
}

std::string withExponentMoved(const std::string& digits, int places) {
    const std::size_t mark = digits.find_first_of("eE");
    const long exponent = std::clamp(std::strtol(digits.c_str() + mark + 1, nullptr, 10), -9'999'999L, 9'999'999L);
    return fmt::format("{}e{}", digits.substr(0, mark), exponent + places);
}

std::string jsonPathStep(bool inList, std::string_view keyOrIndex) {
    constexpr std::size_t maxPlainKey = 60;
    if (inList)
        return fmt::format("[{}]", keyOrIndex);
    return "." + (keyOrIndex.size() > maxPlainKey ? inQuotes(keyOrIndex) : std::string(keyOrIndex));
}

void failAtJsonPath(std::string_view origin, std::string_view path, std::string_view problem) {
    throw InputError(path.empty() ? fmt::format("{}: {}", origin, problem)
                                  : fmt::format("{}: {}: {}", origin, path.substr(path[0] == '.' ? 1 : 0), problem));
}

} // namespace inferplan
