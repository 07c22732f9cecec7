#include "cli/flags/queueflags.h"

#include "cli/flags/fieldflags.h"
#include "core/scenario/edits.h"
#include "core/text/inputerror.h"
#include "i18n/phrase.h"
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
    std::vector<Flag> flags = fieldFlags("traffic.");
    flags.insert(flags.end(), {{"--cameras", "N", phrase("Number of cameras, in place of --rate"), group},
                               {"--camera-phase", "staggered|together",
                                phrase("Whether the cameras fire at the same instant"), group}});
    return flags;
}

void applyArrivalFlags(const Arguments& arguments, Scenario& scenario) {
    ArrivalPattern& pattern = scenario.traffic.pattern;
    const auto named = arguments.choice<Shape>("--arrivals");
    const auto implied = impliedShape(arguments);
    if (named && implied && named != implied) {
        throw InputError(phrase("--arrivals {} does not go with the flags for {}.", nameOf(*named), nameOf(*implied)));
    }
    if (named == Shape::Recorded && !pattern.gaps.seconds)
        throw InputError(phrase("--arrivals recorded needs a scenario that holds a request log."));
    pattern.shape = implied.value_or(pattern.shape);
    if (const auto phase = arguments.text("--camera-phase")) {
        constexpr std::string_view phases[] = {"staggered", "together"};
        pattern.camerasInStep = indexIn("--camera-phase", *phase, phases) == 1;
    }
    arguments.refuseBoth("--rate", "--cameras");
    if (const auto cameras = arguments.whole("--cameras", 1, limits::maxMachines)) {
        applyFlagToField(arguments, "--camera-fps", "traffic.camera_fps", scenario);
        if (const PerSecond rate = pattern.cameraFps * *cameras; rate > limits::maxRate) {
            throw InputError(phrase("--cameras makes {}, and the most that can be planned is {}.", formatRate(rate),
                                    formatRate(limits::maxRate)));
        }
        setCameras(scenario, *cameras);
    }
}

} // namespace inferplan
