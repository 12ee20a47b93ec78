#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "transartm/history.h"
#include "transartm/model_state.h"

namespace transartm {

// The current state and history of a model. A fit publishes here while other threads read.
class StateStore {
 public:
  struct Content {
    std::shared_ptr<const ModelState> state;  // null before there is a Phi
    History history;
  };

  std::shared_ptr<const ModelState> state() const {
    const std::lock_guard lock(mutex_);
    return content_.state;
  }

  Content content() const {
    const std::lock_guard lock(mutex_);
    return content_;
  }

  void Publish(ModelState state) {
    std::shared_ptr<const ModelState> shared = std::make_shared<ModelState>(std::move(state));
    const std::lock_guard lock(mutex_);
    content_.state.swap(shared);
  }

  void Record(HistoryRow row) {
    const std::lock_guard lock(mutex_);
    content_.history.push_back(std::move(row));
  }

  // Where a fit with a checkpoint began, until it ends or the model is changed otherwise. It lets
  // the same call go on after an interruption. Only the thread that changes the model uses it.
  struct Origin {
    std::string path;
    uint64_t state_hash;
    uint64_t num_online_updates;
  };
  std::optional<Origin> unfinished;

  // Returns what was there.
  Content Replace(Content content) {
    const std::lock_guard lock(mutex_);
    std::swap(content_, content);
    return content;
  }

 private:
  mutable std::mutex mutex_;
  Content content_;
};

}  // namespace transartm
