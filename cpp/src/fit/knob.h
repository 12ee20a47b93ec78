#pragma once
#include <cstdlib>
#include <string>
inline double Knob(const char* name, double fallback) {
  const char* value = std::getenv((std::string("K_") + name).c_str());
  return value ? std::atof(value) : fallback;
}
