#include "io/benchmarks/prototext.h"

#include "core/text/text.h"
#include "io/table/words.h"

#include <QString>

#include <algorithm>
#include <charconv>

namespace inferplan {
namespace {

class ProtoParser {
public:
    explicit ProtoParser(const Source& source) : m_source(source), m_rest(source.text) {}

    /// Up to `closer`, or to the end of the text for 0.
    void readFields(ProtoField& message, char closer, int depth) {
        constexpr int deepest = 32;
        if (depth > deepest)
            fail(phrase("Messages are nested more than {} deep.", deepest));
        while (!atEnd()) {
            if (closer != '\0' && take(closer))
                return;
            readField(message, depth);
            if (!take(','))
                take(';');
        }
        if (closer != '\0')
            m_source.refuse(message.line, phrase("\"{}\" is never closed with {}.", excerpt(message.name), closer));
    }

private:
    [[noreturn]] void fail(const std::string& reason) const { m_source.refuse(m_line, reason); }

    /// Moves past blanks and comments first.
    bool atEnd() {
        while (!m_rest.empty()) {
            if (m_rest.front() == '#' || m_rest.front() == '\n' || m_rest.front() == '\r') {
                takeLine(m_rest);
                ++m_line;
            } else if (m_rest.front() == ' ' || m_rest.front() == '\t' || m_rest.starts_with("\u00a0")) {
                m_rest.remove_prefix(m_rest.starts_with("\u00a0") ? 2 : 1);
            } else {
                return false;
            }
        }
        return true;
    }

    bool take(char symbol) {
        const bool found = !atEnd() && m_rest.front() == symbol;
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    std::string takeWord(const std::string& expected) {
        if (atEnd())
            fail(phrase("The file ends where {} should be.", expected));
        const auto* const end = std::ranges::find_if_not(
            m_rest, [](char c) { return isAsciiLetter(c) || isAsciiDigit(c) || mentions("_.+-", {&c, 1}); });
        const std::string word(m_rest.begin(), end);
        if (word.empty()) {
            const std::string found = excerpt(takeLine(m_rest));
            fail(found.starts_with('$') ? phrase("{} is a template's placeholder. Fill in its value.", found)
                                        : phrase("Found \"{}\" where {} should be.", found, expected));
        }
        m_rest.remove_prefix(word.size());
        return word;
    }

    void readField(ProtoField& message, int depth) {
        const std::string name = takeWord(phrase("a field's name"));
        if (!isAsciiLetter(name.front()))
            fail(phrase("Found \"{}\" where {} should be.", excerpt(name), phrase("a field's name")));
        take(':');
        if (!take('[')) {
            readValue(message, name, depth);
            return;
        }
        while (!take(']')) {
            readValue(message, name, depth);
            take(',');
        }
    }

    void readValue(ProtoField& message, const std::string& name, int depth) {
        ProtoField& field = message.fields.emplace_back(ProtoField{.name = name, .line = m_line});
        if (take('{')) {
            readFields(field, '}', depth + 1);
        } else if (take('<')) {
            readFields(field, '>', depth + 1);
        } else if (atString()) {
            while (atString()) // Neighbouring strings are joined, as in C.
                readString(field.value);
        } else {
            field.value = takeWord(phrase("the value of \"{}\"", excerpt(name)));
        }
    }

    bool atString() { return !atEnd() && (m_rest.front() == '"' || m_rest.front() == '\''); }

    char takeInString() {
        if (m_rest.empty() || m_rest.front() == '\n')
            fail(phrase("A string is not closed."));
        const char c = m_rest.front();
        m_rest.remove_prefix(1);
        return c;
    }

    void readString(std::string& value) {
        const char quote = takeInString();
        for (char c = takeInString(); c != quote; c = takeInString()) {
            if (c == '\\')
                readEscape(value);
            else
                value += c;
        }
    }

    unsigned takeCode(std::size_t mostDigits, int base) {
        unsigned code = 0;
        const std::string_view digits = m_rest.substr(0, mostDigits);
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), code, base);
        if (error != std::errc() || code > 0x10FFFF)
            fail(phrase("A string has an escape that does not exist."));
        m_rest.remove_prefix(static_cast<std::size_t>(end - digits.data()));
        return code;
    }

    void readEscape(std::string& value) {
        if (!m_rest.empty() && isAsciiDigit(m_rest.front())) {
            value += static_cast<char>(takeCode(3, 8));
            return;
        }
        constexpr std::string_view letters = "abfnrtv\\'\"?";
        constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"?";
        const char letter = takeInString();
        if (const std::size_t at = letters.find(letter); at != std::string_view::npos)
            value += meanings[at];
        else if (letter == 'x' || letter == 'X')
            value += static_cast<char>(takeCode(2, 16));
        else if (letter == 'u' || letter == 'U')
            value +=
                QString::fromStdU32String({static_cast<char32_t>(takeCode(letter == 'u' ? 4 : 8, 16))}).toStdString();
        else
            fail(phrase("A string has an escape that does not exist."));
    }

    const Source& m_source;
    std::string_view m_rest;
    std::size_t m_line = 1;
};

} // namespace

std::vector<const ProtoField*> ProtoField::all(std::string_view wanted) const {
    std::vector<const ProtoField*> found;
    for (const ProtoField& field : fields) {
        if (field.name == wanted)
            found.push_back(&field);
    }
    return found;
}

const ProtoField* ProtoField::first(std::string_view wanted) const {
    const auto found = std::ranges::find(fields, wanted, &ProtoField::name);
    return found == fields.end() ? nullptr : &*found;
}

std::string ProtoField::text(std::string_view wanted) const {
    const ProtoField* field = first(wanted);
    return field ? field->value : std::string();
}

ProtoField parseProtoText(const Source& source) {
    ProtoField message;
    ProtoParser(source).readFields(message, '\0', 0);
    return message;
}

} // namespace inferplan
