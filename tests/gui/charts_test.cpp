#include "gui/windowtest.h"

#include "charts/annotations.h"
#include "charts/readout.h"

#include <QTest>

#include <random>

namespace inferplan {
namespace {

Chart risingLine() {
    Chart chart{"Latency & load", {"Traffic (photos/s)", "photos/s"}, {"p99 (ms)", "ms"}, {{"GPU", Role::Gpu}}};
    for (int step = 0; step <= 10; ++step)
        chart.series[0].points.push_back({step * 100.0, step * 5.0});
    return chart;
}

TEST(ChartTicks, AreRoundAndReadable) {
    const struct {
        Notation notation;
        Span span;
        int most;
        const char* labels;
    } cases[] = {
        {Notation::Number, {0.1, 100'000, true}, 8, "0.1 1 10 100 1k 10k 100k"},
        {Notation::Number, {0.1, 100'000, true}, 3, "1 100 10k"},
        {Notation::Number, {8, 300, true}, 6, "10 20 50 100 200"},
        {Notation::Number, {41, 58, true}, 6, "45 50 55"},
        {Notation::Whole, {1, 256, true}, 9, "1 2 4 8 16 32 64 128 256"},
        {Notation::Whole, {0, 3}, 8, "0 1 2 3"},
        {Notation::Share, {0, 1.1}, 6, "0% 20% 40% 60% 80% 100%"},
        {Notation::Dollars, {0.08, 12, true}, 3, "$0.10 $1 $10"},
        {Notation::Number, {-0.3, 2100}, 5, "0 500 1,000 1,500 2,000"},
        {Notation::Number, {0, 45}, 2, "0 20 40"},
        {Notation::Clock, {0, 24}, 4, "00:00 06:00 12:00 18:00 00:00"},
        {Notation::Clock, {13.4, 14.3}, 4, "13:30 13:45 14:00 14:15"},
        {Notation::Clock, {9, 48}, 3, "12:00 Day 2 12:00 Day 3"},
    };
    for (const auto& row : cases) {
        QStringList labels;
        for (const Tick& tick : ticksFor({.notation = row.notation}, row.span, row.most))
            labels.append(tick.label);
        EXPECT_EQ(labels.join(u' '), row.labels);
    }
}

TEST(ChartLabels, OfBarsKeepOffAGuide) {
    for (int percent = 5; percent <= 200; percent += 5) {
        const double load = percent / 100.0;
        const Chart chart{.x = {.from = 0, .to = std::max(1.2, load * 1.8)},
                          .y = {.categories = {"Model"}},
                          .series = {{"GPU", Role::Gpu, Mark::Bars, {{load, 0, "75% bottleneck"}}}},
                          .guides = {{Guide::Across::X, 1}}};
        const Frame frame{{50, 40, 300, 100}, fittedViewport(chart)};
        const QRectF note = placeLabels(chart, frame, QFont("DejaVu Sans", 8)).at(0).rect;
        const double line = frame.toPixel(1, 0).x();
        EXPECT_TRUE(note.right() < line || note.left() > line) << percent;
    }
}

TEST(ChartLabels, StayInsideAndClearOfOneAnother) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> share(0, 1);
    for (int trial = 0; trial < 100; ++trial) {
        Chart chart = risingLine();
        const double x = share(random) * 1000;
        chart.markers = {{x, x / 20, Role::Gpu, "25.9 ms"}, {x, x / 20 + share(random), Role::Cpu, "26.3 ms"}};
        chart.guides = {{Guide::Across::Y, share(random) * 50, {}, "target 100 ms"},
                        {Guide::Across::X, share(random) * 1000, {}, "break-even"}};
        const Frame frame{{50, 40, 420, 160}, fittedViewport(chart)};
        const std::vector<PlacedLabel> labels = placeLabels(chart, frame, QFont("DejaVu Sans", 8));
        ASSERT_EQ(labels.size(), 4U) << trial;
        for (const PlacedLabel& label : labels) {
            EXPECT_TRUE(frame.area.adjusted(-0.5, -0.5, 0.5, 0.5).contains(label.rect)) << trial;
            const auto overlaps = [&](const PlacedLabel& other) {
                return &other != &label &&
                       other.rect.adjusted(0, 2, 0, -2).intersects(label.rect.adjusted(0, 2, 0, -2));
            };
            EXPECT_TRUE(std::ranges::none_of(labels, overlaps)) << trial;
        }
    }
}

TEST(ChartReadout, GivesTheNearestPointWithItsUnits) {
    const Chart chart = risingLine();
    const Frame frame{{50, 40, 420, 160}, fittedViewport(chart)};
    EXPECT_EQ(readoutAt(chart, frame, frame.toPixel(510, 26)).text, "GPU\np99: 25 ms\nTraffic: 500 photos/s");
    EXPECT_EQ(readoutAt(chart, frame, {0, 0}).text, "");
}

TEST(ChartView, LinkedViewsZoomAndResetTogetherAndKeepTheZoomThroughNewData) {
    ChartView upper;
    ChartView lower;
    ChartView::linkXAxes({&upper, &lower});
    upper.setChart(risingLine());
    lower.setChart(risingLine());
    QTest::keyClick(&upper, Qt::Key_Plus);
    lower.setChart(risingLine());
    EXPECT_NEAR(lower.frame().view.x.from, 100, 1e-6);
    EXPECT_NEAR(lower.frame().view.x.to, 900, 1e-6);
    QTest::mouseDClick(&lower, Qt::LeftButton);
    EXPECT_FALSE(upper.isZoomed());
    EXPECT_EQ(upper.frame().view.x.to, 1000);
}

TEST(ChartView, SavesAsPngSvgAndCsv) {
    const QTemporaryDir folder;
    ChartView view;
    view.resize(400, 240);
    view.setChart(risingLine());
    view.show();
    const auto saved = [&](const QString& name) {
        EXPECT_EQ(view.save(folder.filePath(name)), std::nullopt);
        QFile file(folder.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    };
    EXPECT_EQ(QImage::fromData(saved("chart.png")).size(), QSize(800, 480));
    EXPECT_THAT(saved("chart.svg").toStdString(), testing::HasSubstr(">Latency &amp; load</text>"));
    EXPECT_THAT(saved("chart.CSV").toStdString(), testing::HasSubstr("GPU,500,25"));
    EXPECT_NE(view.save(folder.filePath("missing/chart.png")), std::nullopt);
}

TEST(ChartView, HasARangeForAnyData) {
    const std::vector<ChartPoint> cases[] = {
        {}, {{0, 0}}, {{5, 5}, {5, 5}}, {{-1, -1}, {1, {}}}, {{1e-9, 1e15}, {1e15, 1e-9}}};
    ChartView view;
    view.show();
    for (const std::vector<ChartPoint>& points : cases) {
        for (int variant = 0; variant < 12; ++variant) {
            const Axis axis{.logarithmic = variant % 2 == 1};
            view.setChart({"", axis, axis, {{"s", Role::Cpu, static_cast<Mark>(variant / 2), points}}});
            QCoreApplication::processEvents();
            for (const Span& span : {view.frame().view.x, view.frame().view.y})
                EXPECT_NEAR(span.positionOf(span.valueAt(0.25)), 0.25, 1e-9) << variant;
        }
    }
}

} // namespace
} // namespace inferplan
