#pragma once

#include "core/planning/option.h"

namespace inferplan {

class ChartView;
class Document;

// The edits that several controls make. A slider, a chart's marker and the queue map all land on the same round values.

// Each is part of the document's current gesture.
void dragPeak(Document& document, double rate);
void dragBatchLimit(Document& document, double batch);
/// Lets the chart's markers make one of those drags, with their x.
void dragWithMarkers(ChartView& view, Document& document, void (*drag)(Document&, double));

void pickOperatingPoint(Document& document, double rate, double batch);
void adopt(Document& document, const Option& option, const Catalog& catalog);

} // namespace inferplan
