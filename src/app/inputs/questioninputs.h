#pragma once

#include "app/inputs/binder.h"

namespace inferplan {

class FoldButton;
class PlanService;

// Each of these fills an empty widget of the input panel with its form, and ties the controls to the scenario.

void addQuestionInputs(QWidget* body, Binder& binder, PlanService& plans);
void addTodayInputs(QWidget* body, FoldButton* fold, Binder& binder, const Document& document);
void addPreferenceInputs(QWidget* body, FoldButton* fold, Binder& binder);

} // namespace inferplan
