#include "app/widgets/theme.h"

#include "app/widgets/flatstyle.h"
#include "charts/theme.h"
#include "present/plan/cards.h"

#include <QApplication>
#include <QStyleHints>
#include <QToolTip>

namespace inferplan {
namespace {

bool systemPrefersDark() {
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    return QApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
#else
    QApplication::setPalette(QPalette()); // This brings back the platform's own, which is all that Qt 6.4 tells.
    return isDark(QApplication::palette());
#endif
}

QPalette paletteFor(bool dark) {
    const QColor window(dark ? 0x1b1e23 : 0xf3f4f6);
    const QColor base(dark ? 0x252930 : 0xffffff);
    const QColor text(dark ? 0xe6e9ed : 0x1f242b);
    const QColor accent(dark ? 0x7d8cf5 : 0x4653c6); // Neither fleet's colour.
    QPalette palette(dark ? QColor(0x30353e) : base, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(text, window, 0.55));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::Disabled, QPalette::Base, window);
    palette.setColor(QPalette::AlternateBase, blend(base, text, 0.03));
    palette.setColor(QPalette::ToolTipBase, base);
    palette.setColor(QPalette::PlaceholderText, blend(text, base, 0.4));
    palette.setColor(QPalette::Highlight, accent);
    palette.setColor(QPalette::Disabled, QPalette::Highlight, blend(text, window, 0.65));
    palette.setColor(QPalette::HighlightedText, dark ? window : base);
    palette.setColor(QPalette::Link, accent);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    if (!dynamic_cast<FlatStyle*>(QApplication::style()))
        QApplication::setStyle(new FlatStyle);
    const QPalette palette = paletteFor(theme == Theme::System ? systemPrefersDark() : theme == Theme::Dark);
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QColor mutedColor(const QPalette& palette) {
    return blend(palette.color(QPalette::WindowText), palette.color(QPalette::Window), 0.33);
}

QColor borderColor(const QPalette& palette) {
    return blend(palette.color(QPalette::WindowText), palette.color(QPalette::Window), 0.86);
}

QColor toneColor(Tone tone, const QPalette& palette) {
    const bool dark = isDark(palette);
    switch (tone) {
    case Tone::Good:
        return {dark ? 0x5fd08aU : 0x17753cU};
    case Tone::Caution:
        return {dark ? 0xf0b849U : 0x9a6100U};
    case Tone::Bad:
        return {dark ? 0xff8478U : 0xc0281cU};
    case Tone::Plain:
        break;
    }
    return palette.color(QPalette::WindowText);
}

} // namespace inferplan
