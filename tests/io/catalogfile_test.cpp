#include "io/catalog/catalogfile.h"

#include "formatsupport.h"

#include <gmock/gmock.h>

namespace inferplan {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Catalog catalogExtendedBy(const std::string& extension) {
    return parseCatalog({{"base.json", formatOneText("catalog")}, {"own.json", extension}});
}

TEST(CatalogFile, ReadsFormatOne) {
    const Catalog catalog = catalogExtendedBy("{}");
    EXPECT_THAT(catalog.provider("lab")->regions, ElementsAre("cellar", "attic"));
    const Instance& rack = catalog.instances.at(0);
    EXPECT_EQ(rack.provider, "lab");
    EXPECT_EQ(rack.physicalCores(), 8);
    EXPECT_EQ(rack.memory, Bytes{68'719'476'736});
    EXPECT_EQ(rack.networkBaseline, BytesPerSecond{1.25e9});
    EXPECT_EQ(rack.networkBurst, BytesPerSecond{3.125e9});
    EXPECT_EQ(rack.gpuCount, 2);
    EXPECT_THAT(rack.provenance.sources, ElementsAre("A made-up data sheet"));
    EXPECT_EQ(rack.provenance.unverified, "the network");
    EXPECT_EQ(rack.cpu->clock, PerSecond{3e9});
    EXPECT_EQ(rack.cpu->bf16OpsPerCycle, 128);
    EXPECT_EQ(rack.cpu->int8OpsPerCycle, 256);
    EXPECT_EQ(rack.gpu->clock, PerSecond{1.5e9});
    EXPECT_EQ(rack.gpu->l2Cache, Bytes{4'194'304});
    EXPECT_EQ(rack.gpu->nvlink, BytesPerSecond{50e9});
    EXPECT_THAT(rack.gpu->peaks,
                ElementsAre(teraflops(8), teraflops(32), teraflops(64), teraflops(63), teraflops(128), teraflops(127)));
    EXPECT_EQ(rack.priceIn("cellar"), nullptr);
    EXPECT_THAT(rack.priceIn("attic")->perHour,
                ElementsAre(DollarsPerHour{1.5}, DollarsPerHour{0.5}, DollarsPerHour{1}, DollarsPerHour{0.75}));
}

TEST(CatalogFile, ALaterFileReplacesEntries) {
    const Catalog catalog = catalogExtendedBy(R"({
        "cpus": [{"id": "own-cpu", "name": "Faster", "isa": "x86_64", "clock_ghz": 4, "vector_bits": 256, "fma_units": 2}],
        "provider": {"id": "lab"},
        "price_lists": [{"region": "attic", "date": "2026-09-01", "usd_per_hour": {"rack.1": {"on-demand": 2}}}]})");
    const Instance& rack = catalog.instances.at(0);
    EXPECT_EQ(rack.cpu->name, "Faster");
    ASSERT_EQ(rack.prices.size(), 1U);
    EXPECT_EQ(rack.prices[0].under(Pricing::OnDemand), DollarsPerHour{2});
    EXPECT_FALSE(rack.prices[0].under(Pricing::Spot));
}

TEST(CatalogFile, RefusesPricesThatFitNothing) {
    const struct {
        const char* list;
        const char* message;
    } cases[] = {
        {R"("region": "atic", "date": "2026-09-01")",
         R"(price_lists[0].region: The catalog has no "atic". Did you mean)"},
        {R"("region": "attic", "date": "2026-02-30")", "date: Write the date as year-month-day"},
        {R"("region": "attic", "date": "1/9/2026")", "date: Write the date as year-month-day"},
        {R"("region": "attic", "date": "2026-09-01", "sources": ["shet"])", R"(Did you mean "sheet"?)"},
        {R"("region": "attic", "date": "2026-09-01", "usd_per_hour": {"rack.2": {}})", R"(Did you mean "rack.1"?)"},
        {R"("region": "attic", "date": "2026-09-01", "usd_per_hour": {"rack.1": {"on-demand": 0}})", "It must be from"},
    };
    for (const auto& row : cases) {
        const auto text = std::string(R"({"provider": {"id": "lab"}, "price_lists": [{)") + row.list + "}]}";
        EXPECT_THAT(refusalOf([&] { return catalogExtendedBy(text); }), HasSubstr(row.message));
    }
}

} // namespace
} // namespace inferplan
