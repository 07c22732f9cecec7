#include "io/import/importing.h"
#include "support/scratchfolder.h"

#include <QStringEncoder>
#include <gtest/gtest.h>

#include <fstream>

namespace inferplan {
namespace {

std::string encoded(const QString& text, QStringConverter::Encoding encoding, bool withMark = false) {
    const auto flag = withMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default;
    return QByteArray(QStringEncoder(encoding, flag)(text)).toStdString();
}

TEST(Encodings, AllGiveTheSameFigures) {
    const QString text = QString::fromUtf8("time (µs);café rps;bar rps\n0;1\u00a0250;1\n2000000;750;1\n");
    const std::pair<const char*, std::string> cases[] = {
        {"UTF-8", encoded(text, QStringConverter::Utf8)},
        {"UTF-8 with a mark", encoded(text, QStringConverter::Utf8, true)},
        {"UTF-16LE", encoded(text, QStringConverter::Utf16LE)},
        {"UTF-16LE with a mark", encoded(text, QStringConverter::Utf16LE, true)},
        {"UTF-16BE", encoded(text, QStringConverter::Utf16BE)},
        {"UTF-16BE with a mark", encoded(text, QStringConverter::Utf16BE, true)},
        {"UTF-32 with a mark", encoded(text, QStringConverter::Utf32LE, true)},
        {"Windows-1252", "time (\xB5s);caf\xE9 rps;bar rps\n0;1\xA0"
                         "250;1\n2000000;750;1\n"},
        {"Windows-1252, Swiss", "time (\xB5s);caf\xE9 rps;bar rps\n0;1\x92"
                                "250;1\n2000000;750;1\n"},
    };
    const ScratchFolder folder;
    for (const auto& [name, bytes] : cases) {
        std::ofstream(folder.path() / "rates.csv", std::ios::binary) << bytes;
        const Recording recording = importTraffic(folder.path() / "rates.csv", {{Doubt::Series, "café"}}).recording;
        EXPECT_EQ(recording.step, Seconds{2}) << name;
        EXPECT_EQ(recording.mean, PerSecond{1000}) << name;
    }
}

} // namespace
} // namespace inferplan
