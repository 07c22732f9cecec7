#include "app/help/helppage.h"

#include "app/widgets/theme.h"

#include <QFileInfo>
#include <QImage>
#include <QPalette>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextCursor>
#include <QTextTable>

#include <vector>

namespace inferplan {
namespace {

/// Returns a selection of each run of text that has one format. Unlike a fragment, it outlives a change of format.
std::vector<QTextCursor> runsOf(QTextDocument& page) {
    std::vector<QTextCursor> runs;
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            QTextCursor& run = runs.emplace_back(&page);
            run.setPosition(part.fragment().position());
            run.setPosition(run.position() + part.fragment().length(), QTextCursor::KeepAnchor);
        }
    }
    return runs;
}

/// The pages are also read on GitHub, so their links name a heading as it does.
QString anchorOfHeading(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\p{L}\d _-])");
    return heading.toLower().remove(punctuation).replace(u' ', u'-');
}

void styleBlock(const QTextBlock& block, const QPalette& palette) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (format.headingLevel() > 0) {
        format.setTopMargin(20);
        format.setBottomMargin(6);
        QTextCharFormat anchor;
        anchor.setAnchor(true);
        anchor.setAnchorNames({anchorOfHeading(block.text())});
        cursor.movePosition(QTextCursor::NextCharacter, QTextCursor::KeepAnchor);
        cursor.mergeCharFormat(anchor);
    } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
        format.setBackground(palette.window());
        format.setNonBreakableLines(false); // One long command would make the whole page scroll sideways.
    }
    cursor.setBlockFormat(format);
}

void styleLink(QTextCursor& run, const QPalette& palette) {
    QTextCharFormat format = run.charFormat();
    if (format.anchorHref().isEmpty())
        return;
    const QUrl target(format.anchorHref());
    const bool isPage = target.path().endsWith(".md") && QFileInfo::exists(":/docs/" + target.path());
    if (target.isRelative() && (target.path().isEmpty() || isPage)) {
        format.setForeground(palette.link());
    } else {
        format.setAnchor(false);
        format.clearProperty(QTextFormat::AnchorHref);
        format.clearForeground();
        format.setFontUnderline(false);
    }
    run.setCharFormat(format);
}

void styleTable(QTextTable& table, const QPalette& palette) {
    QTextTableFormat format = table.format();
    format.setBorderCollapse(true);
    format.setBorder(1);
    format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
    format.setBorderBrush(borderColor(palette));
    format.setCellPadding(5);
    format.setTopMargin(6);
    format.setBottomMargin(10);
    table.setFormat(format);
}

} // namespace

void styleHelpPage(QTextDocument& page, const QPalette& palette) {
    QTextCursor edit(&page);
    edit.beginEditBlock(); // The page is then laid out once, at the end.
    for (QTextBlock block = page.begin(); block.isValid(); block = block.next())
        styleBlock(block, palette);
    for (QTextCursor& run : runsOf(page))
        styleLink(run, palette);
    for (QTextFrame* frame : page.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame))
            styleTable(*table, palette);
    }
    edit.endEditBlock();
}

void fitHelpImages(QTextDocument& page, double width, double pixelRatio) {
    for (QTextCursor& run : runsOf(page)) {
        QTextImageFormat format = run.charFormat().toImageFormat();
        const QImage image = format.isValid() ? QImage(":/docs/" + format.name()) : QImage();
        if (image.isNull())
            continue;
        const double shown = std::min<double>(image.width(), width);
        page.addResource(QTextDocument::ImageResource, page.baseUrl().resolved(QUrl(format.name())),
                         image.scaledToWidth(qRound(shown * pixelRatio), Qt::SmoothTransformation));
        format.setWidth(shown);
        format.setHeight(shown * image.height() / image.width());
        run.setCharFormat(format);
    }
}

} // namespace inferplan
