#include "app/import/proposal.h"

#include "core/planning/edits.h"
#include "core/text/text.h"
#include "io/import/devices.h"
#include "io/scenario/checks.h"
#include "io/table/words.h"
#include "io/traffic/growth.h"
#include "present/format.h"
#include "present/import/preview.h"
#include "present/labels.h"

#include <algorithm>

namespace inferplan {
namespace {

template <class Content>
const Content* atMostOne(const std::vector<Imported>& files) {
    const Imported* found = nullptr;
    for (const Imported& file : files) {
        if (file.as<Content>() && found)
            throw InputError(phrase("{} and {} set the same thing. Import one of them.", found->origin, file.origin));
        found = file.as<Content>() ? &file : found;
    }
    return found ? found->as<Content>() : nullptr;
}

void addToProposal(Proposal& proposal, const Table& facts, const std::vector<std::string>& notes) {
    std::ranges::copy(facts.rows, std::back_inserter(proposal.facts.rows));
    std::ranges::copy(notes, std::back_inserter(proposal.notes));
}

void showCurves(Proposal& proposal, const std::vector<CurveOfSetup>& curves, int batchLimit) {
    proposal.charts.push_back(batchTimeChart(curves, batchLimit));
    for (const auto& [curve, setup] : curves) {
        Table table = batchTimeTable(curve);
        if (curves.size() > 1) {
            table.columns.push_back({phrase("Run on")});
            for (std::vector<std::string>& row : table.rows)
                row.push_back(setupName(setup));
        }
        proposal.timings.columns = table.columns;
        std::ranges::move(table.rows, std::back_inserter(proposal.timings.rows));
    }
    if (curves.size() != 1)
        return;
    if (const std::string setup = setupName(curves.front().setup); !setup.empty())
        proposal.facts.rows.push_back({phrase("Run on"), setup});
    proposal.notes.insert(proposal.notes.begin(), describeFit(curves.front().curve));
}

void planWithFirstOfEachSide(Proposal& proposal, Scenario& scenario, bool wanted, const Catalog& catalog) {
    Scenario moved = scenario;
    std::map<Side, std::string> setups;
    for (const Timing& timing : proposal.model->timings) {
        const Side side = sideOfDevice(timing.device, catalog);
        if (!setups.contains(side) && planWithTiming(moved, timing, catalog))
            setups[side] = phrase("{} in {}", nameOfDevice(timing.device, catalog), displayName(timing.precision));
    }
    proposal.plannableSetups = joined({setups[Side::Cpu], setups[Side::Gpu]}, phrase(" and "));
    if (proposal.plannableSetups.empty() && !proposal.model->timings.empty()) {
        proposal.notes.push_back(phrase("{} has no machine like the one measured, so these times will only correct the "
                                        "estimates for other machines.",
                                        marketName(scenario.market, catalog)));
    }
    if (wanted)
        scenario = std::move(moved);
}

/// Returns whether nothing is lacking.
bool proposeModel(Proposal& proposal, Scenario& scenario, const std::vector<Imported>& files,
                  const ImportChoices& choices, const Catalog& catalog) {
    proposal.hasOnlyTimings = std::ranges::all_of(files, [](const Imported& f) { return f.is<Benchmark>(); });
    const bool keepsModel = proposal.hasOnlyTimings && choices.ofCurrentModel;
    const ModelImport& model =
        proposal.model.emplace(assembleModel(files, choices.details, catalog, keepsModel ? &scenario.model : nullptr));
    addToProposal(proposal, modelFacts(model.profile), model.measured.notes);
    if (!model.measured.curves.empty())
        showCurves(proposal, model.measured.toShow(catalog), scenario.batching.maxBatch);
    else if (model.profile.timings.empty() && !model.profile.classical)
        proposal.notes.push_back(phrase("Its batch times will be estimated. Drop a benchmark of it to measure them."));
    if (!model.measured.lacks.empty())
        return false;

    if (keepsModel)
        scenario.model = model.profile;
    else
        setModel(scenario, model.profile);
    planWithFirstOfEachSide(proposal, scenario, choices.planWithTimings, catalog);
    return true;
}

} // namespace

Proposal proposeImport(const std::vector<Imported>& files, const ImportChoices& choices, const Scenario& current,
                       const Catalog& catalog) {
    Proposal proposal;
    Scenario scenario = current;
    if (const auto* config = atMostOne<TritonConfig>(files)) {
        scenario.batching = config->batching;
        scenario.batching.jitter = current.batching.jitter;
        addToProposal(proposal, batchingFacts(scenario.batching), config->warnings);
    }
    std::vector<Imported> modelFiles;
    std::ranges::copy_if(files, std::back_inserter(modelFiles),
                         [](const Imported& file) { return !file.is<TritonConfig>() && !file.is<TrafficFile>(); });
    const bool complete = modelFiles.empty() || proposeModel(proposal, scenario, modelFiles, choices, catalog);
    if (const auto* traffic = atMostOne<TrafficFile>(files)) {
        applyRecording(scenario, traffic->recording);
        addToProposal(proposal, recordingFacts(traffic->recording), traffic->notes);
        const std::string peak = formatRate(scenario.traffic.peak);
        proposal.facts.rows.push_back(
            {phrase("Sized for"), traffic->recording.log ? phrase("{} with the log's own bursts", peak) : peak});
        proposal.charts.push_back(recordingChart(traffic->recording));
    }
    if (complete) {
        checkScenario(scenario, catalog);
        proposal.scenario = std::move(scenario);
    }
    return proposal;
}

bool probablyTimes(const std::vector<Imported>& files, const ModelProfile& model) {
    const auto letters = [](std::string_view name) { return joined(Words(name).list(), ""); };
    return model.id.empty() || std::ranges::any_of(files, [&](const Imported& file) {
               const auto* benchmark = file.as<Benchmark>();
               const std::string fileName = std::filesystem::path(file.origin).filename().string();
               return benchmark && mentions(letters(benchmark->measurements.front().setup.model + " " + fileName),
                                            letters(model.id));
           });
}

} // namespace inferplan
