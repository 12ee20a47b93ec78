#pragma once

#include <chrono>
#include <optional>
#include <span>

#include "em/training.h"
#include "io/stored_model.h"

namespace transartm {

// Where this model began a fit with this checkpoint, if that fit was interrupted.
std::optional<StateStore::Origin> InterruptedAt(const Checkpoint& checkpoint,
                                                const StateStore& store);

// Checkpoints as a model file with the bookmark attached. With an empty path it does nothing.
class CheckpointFile : public Checkpoints {
 public:
  // `start` holds the state that the fit starts from, and receives the file's if it is resumed.
  // Later saves take the state in `store`.
  // `call` is the estimator's name and `settings`
  // its numbers: a file is resumed only if they, the options, that state and the data are the same.
  CheckpointFile(const Checkpoint& checkpoint, std::string_view call,
                 std::span<const double> settings, const ModelOptions& options,
                 const Collection& data, StateStore& start, StateStore& store,
                 const Monitor& monitor);

  // Whether the file already held the fit's result, which is then in the store.
  bool finished() const { return finished_; }
  void Finish();

  Bookmark TakeStart() override { return std::move(start_); }
  bool Due() override;
  void Save(Bookmark bookmark) override;

 private:
  using Clock = std::chrono::steady_clock;

  void Resume(StateStore& start);
  void Write(const StateStore& store, Bookmark bookmark, bool finished);
  void PlanNext(std::chrono::duration<double> last_took);

  const Checkpoint& checkpoint_;
  const ModelOptions& options_;
  StateStore& store_;
  const Monitor& monitor_;
  std::string fingerprint_;
  Bookmark start_;
  bool finished_ = false;
  Clock::time_point next_;
};

}  // namespace transartm
