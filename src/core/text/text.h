#pragma once

#include "i18n/phrase.h"
