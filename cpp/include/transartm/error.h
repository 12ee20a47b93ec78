#pragma once

#include <stdexcept>
#include <string>

namespace transartm {

// The base of everything that the library throws on purpose.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A bad setting or bad data. The message names the parameter, or the file and line.
class InvalidArgument : public Error {
 public:
  using Error::Error;
};

// A stored file that is damaged, of another kind, or from a newer release.
class FormatError : public Error {
 public:
  using Error::Error;
};

// The operating system refused to read or write. `code` is the errno value.
class IoError : public Error {
 public:
  IoError(int code, const std::string& message) : Error(message), code_(code) {}
  int code() const { return code_; }

 private:
  int code_;
};

// The model has no Phi yet.
class NotFitted : public Error {
 public:
  using Error::Error;
};

// An update would ruin the model, which keeps its last good state.
class FitError : public Error {
 public:
  using Error::Error;
};

// The job needs more memory than the process may use. Thrown before allocating.
class OutOfMemory : public Error {
 public:
  using Error::Error;
};

// Monitor::should_stop asked to stop.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace transartm
