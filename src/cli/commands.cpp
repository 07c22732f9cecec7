#include "cli/command.h"

#include "i18n/phrase.h"

// NOLINTBEGIN(readability-redundant-declaration): the folder is checked as one unit, with the definitions.
namespace inferplan {

Command planCommand();
Command reportCommand();
Command replayCommand();
Command exportCommand();
Command explainCommand();
Command queueCommand();
Command catalogCommand();
Command pricesCommand();
Command importCommand();
Command predictCommand();

Flag jsonFlag() {
    return {"--json", "", phrase("Print one JSON object in place of the text")};
}

std::vector<Command> allCommands() {
    std::vector<Command> commands;
    commands.push_back(planCommand());
    commands.push_back(reportCommand());
    commands.push_back(replayCommand());
    commands.push_back(exportCommand());
    commands.push_back(explainCommand());
    commands.push_back(queueCommand());
    commands.push_back(catalogCommand());
    commands.push_back(pricesCommand());
    commands.push_back(importCommand());
    commands.push_back(predictCommand());
    return commands;
}

} // namespace inferplan
// NOLINTEND(readability-redundant-declaration)
