#include "core/text/suggestion.h"
#include "core/text/text.h"
#include "core/traffic/recording.h"
#include "io/scenario/fieldchecker.h"

#include <algorithm>

namespace inferplan {
namespace {

void checkGaps(const FieldChecker& check, const std::vector<float>& gaps) {
    check.size("gaps_s", gaps.size(), limits::maxRecordedGaps);
    const std::string what = phrase("A gap in seconds");
    for (const float gap : gaps)
        check.range("gaps_s", what, gap, 0, limits::maxRecordedGap.value);
    if (std::ranges::none_of(gaps, [](float gap) { return gap > 0; }))
        check.fail("gaps_s", phrase("At least one gap between requests must be longer than 0."));
}

void checkTraffic(const FieldChecker& check, const Traffic& traffic) {
    check.range("peak_per_s", phrase("The peak rate per second"), traffic.peak.value, limits::minRate.value,
                limits::maxRate.value);
    // The average scales with the peak, so it may lie below the least peak, or a rounding error above this one.
    check.range("average_per_s", phrase("The average rate, which cannot exceed the peak,"), traffic.average.value,
                limits::minRate.value / 1e6, traffic.peak.value * (1 + 1e-14));
    check.time("decode_ms", phrase("The decode time"), traffic.decodeTime, {});
    const ArrivalPattern& pattern = traffic.pattern;
    check.time("burst_period_ms", phrase("The burst period"), pattern.burstPeriod, limits::minTime);
    check.range("burst_share", phrase("The burst's share of its period"), pattern.burstShare, 1e-6, 1);
    check.range("camera_fps", phrase("A camera's frame rate"), pattern.cameraFps.value, limits::minRate.value,
                limits::maxRate.value);
    if (pattern.gaps.seconds)
        checkGaps(check, *pattern.gaps.seconds);
    else if (pattern.shape == Shape::Recorded)
        check.fail("shape", phrase("Recorded traffic needs the gaps of a request log. Import one first."));
}

void checkBatching(const FieldChecker& check, const Batching& batching) {
    check.range("max_batch", phrase("The batch limit"), batching.maxBatch, 1, limits::maxBatch);
    check.time("max_delay_ms", phrase("The batching delay"), batching.maxDelay, {});
    check.range("queue_limit", phrase("The queue limit"), batching.queueLimit, 1, limits::maxQueueLimit);
    check.range("jitter", phrase("The jitter, as a share of the batch time,"), batching.jitter, 0, limits::maxJitter);
}

void checkTarget(const FieldChecker& check, const Target& target) {
    check.time("latency_ms", phrase("The latency target"), target.latency, limits::minTime);
    check.range("percentile", phrase("The percentile"), 100 * target.percentile, 100 * limits::minPercentile,
                100 * limits::maxPercentile);
    check.range("spares", phrase("The number of spare machines"), target.spares, 0, limits::maxSpares);
    check.range("cpu_limit", phrase("The CPU limit, as a share,"), target.cpuLimit, 0.01, 1);
}

void checkMarket(const FieldChecker& check, const Market& market, const Catalog& catalog) {
    if (market.provider == anyChoice)
        return;
    const Provider* provider = catalog.provider(market.provider);
    if (!provider) {
        std::vector<std::string> ids{std::string(anyChoice)};
        for (const Provider& known : catalog.providers)
            ids.push_back(known.id);
        check.fail("provider", phrase("{} is not a cloud of the catalog. {}", inQuotes(market.provider),
                                      suggestion(market.provider, ids)));
    }
    if (std::ranges::none_of(provider->regions,
                             [&](const auto& id) { return equalsIgnoringCase(id, market.region); })) {
        check.fail("region", phrase("The catalog has no prices for {} on {}. {}", inQuotes(market.region),
                                    provider->name, suggestion(market.region, provider->regions)));
    }
}

/// A field that names an instance type or a family, which must be sold by the scenario's provider.
struct MachineName {
    const char* field;
    const std::string& name;
    std::optional<Side> side;
};

void checkMachine(const MachineName& machine, const Market& market, const Catalog& catalog) {
    if (machine.name == anyChoice)
        return;
    const auto onSide = [&](const Instance& type) {
        return !machine.side || (*machine.side == Side::Gpu) == (type.gpu != nullptr);
    };
    const auto inCloud = [&](const Instance& type) {
        return market.provider == anyChoice || equalsIgnoringCase(type.provider, market.provider);
    };
    const Instance* elsewhere = nullptr;
    for (const Instance& type : catalog.instances) {
        if (!equalsIgnoringCase(type.name, machine.name) && !equalsIgnoringCase(type.family, machine.name))
            continue;
        if (onSide(type) && inCloud(type))
            return;
        elsewhere = &type;
    }
    const std::string name = inQuotes(machine.name);
    if (elsewhere && !inCloud(*elsewhere)) {
        throw FieldError(machine.field, phrase("{} is sold by {}, not by {}. Change the provider or the type.", name,
                                               elsewhere->provider, market.provider));
    }
    if (elsewhere) {
        throw FieldError(machine.field, elsewhere->gpu ? phrase("{} has a GPU. Choose a type without one here.", name)
                                                       : phrase("{} has no GPU. Choose a type with one here.", name));
    }
    std::vector<std::string> names{std::string(anyChoice)};
    for (const auto key : {&Instance::family, &Instance::name}) {
        for (const Instance& type : catalog.instances) {
            if (onSide(type) && inCloud(type) && std::ranges::find(names, type.*key) == names.end())
                names.push_back(type.*key);
        }
    }
    throw FieldError(machine.field, phrase("{} is not an instance type or a family of the catalog. {}", name,
                                           suggestion(machine.name, names)));
}

void checkFleet(const FieldChecker& check, const Scenario& scenario, const Catalog& catalog) {
    for (const MachineName& machine : {MachineName{"search.instance", scenario.search.instance, std::nullopt},
                                       MachineName{"cpu.instance", scenario.cpu.instance, Side::Cpu},
                                       MachineName{"gpu.instance", scenario.gpu.instance, Side::Gpu},
                                       MachineName{"preprocessing.gateway", scenario.preprocessing.gateway, Side::Cpu}})
        checkMachine(machine, scenario.market, catalog);
    for (const Side side : {Side::Cpu, Side::Gpu}) {
        const FieldChecker fields = check.within(nameOf(side));
        const SideChoice& choice = scenario.side(side);
        fields.range("count", phrase("The number of machines"), choice.count, 1, limits::maxMachines);
        fields.range("gateway_count", phrase("The number of gateways"), choice.gatewayCount, 1, limits::maxMachines);
    }
    check.range("search.count", phrase("The number of machines"), scenario.search.count, 1, limits::maxMachines);
    if (scenario.search.precisions.empty())
        check.fail("search.precisions", phrase("Allow at least one precision."));
}

} // namespace

void checkScenario(const Scenario& scenario, const Catalog& catalog) {
    const FieldChecker check;
    check.size("name", scenario.name.size(), limits::maxNameBytes);
    checkModel(check.within("model"), scenario.model, catalog);
    checkTraffic(check.within("traffic"), scenario.traffic);
    checkBatching(check.within("batching"), scenario.batching);
    checkTarget(check.within("target"), scenario.target);
    check.time("preprocessing.time_ms", phrase("The preprocessing time"), scenario.preprocessing.time, {});
    checkMarket(check.within("market"), scenario.market, catalog);
    checkFleet(check, scenario, catalog);
}

} // namespace inferplan
