#include "cli/flags/queueflags.h"

#include "core/text/inputerror.h"
#include "core/text/text.h"
#include "present/format.h"

namespace inferplan {
namespace {

/// The shape that the flags for bursts or cameras imply.
std::optional<Shape> impliedShape(const Arguments& arguments) {
    const bool bursts = arguments.has("--burst-period-ms") || arguments.has("--burst-share");
    const bool cameras = arguments.has("--cameras") || arguments.has("--camera-fps") || arguments.has("--camera-phase");
    if (bursts && cameras)
        throw InputError(phrase("Give the flags for bursts or those for cameras, not both."));
    if (bursts)
        return Shape::Bursts;
    return cameras ? std::optional(Shape::Cameras) : std::nullopt;
}

} // namespace

std::vector<Flag> arrivalFlags() {
    const std::string group = phrase("Traffic");
    return {
        {"--rate", "N", phrase("Requests per second at the peak"), group},
        {"--arrivals", "random|even|bursts|cameras", phrase("How requests are spread in time"), group},
        {"--burst-period-ms", "MS", phrase("Time from one burst to the next"), group},
        {"--burst-share", "SHARE", phrase("The part of each period in which its requests arrive"), group},
        {"--cameras", "N", phrase("Number of cameras, in place of --rate"), group},
        {"--camera-fps", "N", phrase("Frames per second from each camera"), group},
        {"--camera-phase", "staggered|together", phrase("Whether the cameras fire at the same instant"), group},
    };
}

void applyArrivalFlags(const Arguments& arguments, ArrivalPattern& pattern) {
    const auto named = arguments.choice<Shape>("--arrivals");
    const auto implied = impliedShape(arguments);
    if (named && implied && named != implied) {
        throw InputError(phrase("--arrivals {} does not go with the flags for {}.", nameOf(*named), nameOf(*implied)));
    }
    if (named == Shape::Recorded && !pattern.gaps.seconds)
        throw InputError(phrase("--arrivals recorded needs a scenario that holds a request log."));
    pattern.shape = named.value_or(implied.value_or(pattern.shape));
    pattern.burstPeriod =
        arguments.timeInMs("--burst-period-ms", milliseconds(1), limits::maxTime).value_or(pattern.burstPeriod);
    pattern.burstShare = arguments.share("--burst-share", 0.001, 1).value_or(pattern.burstShare);
    pattern.cameraFps.value = arguments.number("--camera-fps", 0.01, 1000).value_or(pattern.cameraFps.value);
    if (const auto phase = arguments.text("--camera-phase")) {
        constexpr std::string_view phases[] = {"staggered", "together"};
        pattern.camerasInStep = indexIn("--camera-phase", *phase, phases) == 1;
    }
}

std::optional<PerSecond> rateFrom(const Arguments& arguments, const ArrivalPattern& pattern) {
    arguments.refuseBoth("--rate", "--cameras");
    const auto cameras = arguments.whole("--cameras", 1, limits::maxMachines);
    if (!cameras)
        return arguments.rate("--rate");
    const PerSecond rate = pattern.cameraFps * *cameras;
    if (rate > limits::maxRate) {
        throw InputError(phrase("--cameras makes {}, and the most that can be planned is {}.", formatRate(rate),
                                formatRate(limits::maxRate)));
    }
    return rate;
}

std::vector<Flag> batchingFlags() {
    const std::string group = phrase("Batching");
    return {
        {"--max-batch", "N", phrase("The largest batch that may form"), group},
        {"--max-delay-ms", "MS", phrase("How long a request may wait for its batch to fill"), group},
        {"--queue-limit", "N", phrase("Drop a request that finds this many waiting"), group},
        {"--jitter", "SHARE", phrase("Standard deviation of a batch's time, as a share of its mean"), group},
    };
}

void applyBatchingFlags(const Arguments& arguments, Batching& batching) {
    batching.maxBatch = arguments.whole("--max-batch", 1, limits::maxBatch).value_or(batching.maxBatch);
    batching.maxDelay = arguments.timeInMs("--max-delay-ms", {}, limits::maxTime).value_or(batching.maxDelay);
    batching.jitter = arguments.share("--jitter", 0, limits::maxJitter).value_or(batching.jitter);
    if (const auto limit = arguments.whole("--queue-limit", 1, limits::maxQueueLimit))
        batching.queueLimit = limit;
}

} // namespace inferplan
