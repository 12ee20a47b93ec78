#include "transartm/version.h"

namespace transartm {

std::string_view Version() { return TRANSARTM_VERSION; }

}  // namespace transartm
