#include "cli/flags/answerflags.h"
#include "cli/flags/scenarioflags.h"
#include "cli/import/importjson.h"
#include "core/text/shell.h"
#include "core/text/text.h"
#include "io/llm/hfconfig.h"
#include "io/profile/profilefile.h"
#include "present/format.h"
#include "present/import/preview.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace inferplan {
namespace {

/// One answer in both of its forms.
struct ImportAnswer {
    JsonOutput json;
    Section section;

    void addNotes(const std::vector<std::string>& notes) {
        for (const std::string& note : notes)
            section.blocks.emplace_back(Paragraph{note, Paragraph::Style::Bullet});
    }
};

RunDetails runDetailsFrom(const Arguments& arguments) {
    return {.batches = arguments.wholes("--batch", 1, limits::maxBatch),
            .device = arguments.text("--device").value_or(""),
            .cores = arguments.whole("--cores", 1, limits::maxWorkers),
            .precision = arguments.choice<Precision>("--precision"),
            .runtime = arguments.choice<Runtime>("--runtime")};
}

std::optional<ModelProfile> modelToAddTo(const std::vector<Imported>& files, const Arguments& arguments,
                                         Console& console) {
    const std::optional<std::string> name = arguments.text("--model");
    if (!name)
        return std::nullopt;
    if (const auto other = std::ranges::find_if_not(files, &Imported::is<Benchmark>); other != files.end())
        throw InputError(
            phrase("--model takes benchmarks to add to it, and {} is none. Leave one of them out.", other->origin));
    return modelNamed(*name, arguments, console);
}

void answerForModel(const std::vector<Imported>& files, const std::optional<ModelProfile>& base,
                    const Arguments& arguments, ImportAnswer& answer) {
    ModelImport model = assembleModel(files, runDetailsFrom(arguments), commandCatalog(), base ? &*base : nullptr);
    const std::optional<std::string> output = arguments.text("--output");
    const std::set<Detail>& lacks = model.measured.lacks;
    std::set<Detail> needed = lacks;
    if (!output) // The figures can be shown without knowing what they were measured on.
        std::erase_if(needed, [](Detail detail) { return detail != Detail::Batch && detail != Detail::Shape; });
    if (!output && model.openInput && model.openInput->isSequence) // An encoder's size is worth showing on its own.
        needed.erase(Detail::Shape);
    if (!needed.empty())
        throw InputError(files.size() == 1 ? phrase("{}: {}", files.front().origin, askFor(needed, model))
                                           : askFor(needed, model));
    model.profile.name = arguments.text("--name").value_or(model.profile.name);
    if (model.profile.inputShape.empty()) {
        model.profile.inputShape = inputShapeFrom(arguments);
        if (model.profile.inputShape.size() == 4)
            model.profile.inputShape.erase(model.profile.inputShape.begin());
        if (model.profile.item == ModelProfile().item)
            model.profile.item = itemOfShape(model.profile.inputShape);
    }

    addModelKeys(answer.json, model);
    std::vector<Block>& blocks = answer.section.blocks;
    blocks.emplace_back(modelFacts(model.profile));
    for (const auto& [curve, setup] : model.measured.toShow(commandCatalog())) {
        if (const std::string name = setupName(setup); !name.empty())
            blocks.emplace_back(Paragraph{name, Paragraph::Style::Heading});
        blocks.emplace_back(batchTimeTable(curve));
        blocks.emplace_back(Paragraph{describeFit(curve)});
    }
    answer.addNotes(model.measured.notes);
    if (output) {
        saveProfile(model.profile, *output);
        blocks.emplace_back(Paragraph{phrase("Saved. Plan with it: inferplan-cli plan --model {}", shellWord(*output)),
                                      Paragraph::Style::Code});
    } else if (!lacks.empty()) {
        blocks.emplace_back(Paragraph{askFor(lacks, model), Paragraph::Style::Code});
    }
}

void answerForOneFile(const Imported& file, ImportAnswer& answer) {
    std::vector<Block>& blocks = answer.section.blocks;
    if (const auto* traffic = file.as<TrafficFile>()) {
        addTrafficKeys(answer.json, *traffic);
        blocks.emplace_back(recordingFacts(traffic->recording));
        answer.addNotes(traffic->notes);
    } else if (const auto* config = file.as<TritonConfig>()) {
        addTritonKeys(answer.json, *config);
        blocks.emplace_back(batchingFacts(config->batching));
        answer.addNotes(config->warnings);
    } else if (const auto* languageModel = file.as<LanguageModel>()) {
        addLanguageModelKeys(answer.json, *languageModel);
        blocks.emplace_back(languageModelFacts(*languageModel));
        answer.addNotes(languageModel->caveats);
        blocks.emplace_back(Paragraph{noFleetForTokenStreams(file.origin)});
    } else if (const auto* scenario = file.as<Scenario>()) {
        addModelKeys(answer.json, {.profile = scenario->model});
        answer.json["mean_per_s"] = scenario->traffic.average.value;
        answer.json["peak_per_s"] = scenario->traffic.peak.value;
        blocks.emplace_back(modelFacts(scenario->model));
        blocks.emplace_back(
            Paragraph{phrase("Plan with it: inferplan-cli plan {}", shellWord(file.origin)), Paragraph::Style::Code});
    }
}

ExitStatus runImport(const Arguments& arguments, Console& console) {
    const ImportHints hints{answersFrom(arguments), inputShapeFrom(arguments)};
    std::vector<Imported> files;
    std::vector<std::string> formats;
    for (const std::string& path : arguments.texts("FILE")) {
        files.push_back(importFile(path, commandCatalog(), hints));
        if (const std::string name = formatName(files.back().format); std::ranges::count(formats, name) == 0)
            formats.push_back(name);
    }
    if (files.empty())
        throw InputError(phrase("Give a FILE to import."));

    ImportAnswer answer{{{"format", nameOf(files.front().format)}}, {phrase("Read as: {}", listed(formats))}};
    const std::optional<ModelProfile> base = modelToAddTo(files, arguments, console);
    if (files.size() > 1 || files.front().describesModel() || arguments.has("--output"))
        answerForModel(files, base, arguments, answer);
    else
        answerForOneFile(files.front(), answer);

    if (!arguments.has("--json")) {
        console.print({answer.section});
        return ExitStatus::Answer;
    }
    for (const JsonOutput& warning : answer.json.at("warnings"))
        console.tell(warning.get<std::string>());
    console.printJson(answer.json);
    return ExitStatus::Answer;
}

} // namespace

Command importCommand() {
    const std::string group = phrase("Where a file does not say");
    std::vector<Flag> flags = {
        {"FILE", "", phrase("A model, benchmarks of it, or both; a config.pbtxt; or traffic"), "", Flag::Use::Repeated},
        jsonFlag(),
        {"-o,--output", "PROFILE", phrase("Save the model and its timings as a profile")},
        {"--model", "ID|FILE", phrase("Add the timings to this model, such as a built-in one")},
        {"--name", "TEXT", phrase("The model's name in the profile")},
        {"--batch", "N[,N...]", phrase("The batch of each timing that states none, in order"), group},
        shapeFlag(group),
        {"--device", "NAME", phrase("The GPU, CPU or instance type that was measured"), group},
        {"--cores", "N", phrase("The physical CPU cores that one batch ran on"), group},
        {"--precision", choicesOf<Precision>(), phrase("The precision that was measured"), group},
        {"--runtime", choicesOf<Runtime>(), phrase("The runtime that was measured"), group},
    };
    std::ranges::move(answerFlags(), std::back_inserter(flags));
    return {"import", phrase("Read a model, benchmarks or traffic, and make a profile"),
            "  inferplan-cli import model.onnx trtexec-b1.log trtexec-b8.log -o model.json\n"
            "  inferplan-cli import timings.csv --device t4 --precision fp16 -o model.json\n"
            "  inferplan-cli import requests.csv --values counts",
            std::move(flags), runImport};
}

} // namespace inferplan
