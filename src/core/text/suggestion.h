#pragma once

#include "i18n/suggestion.h"
