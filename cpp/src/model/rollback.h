#pragma once

#include <exception>
#include <optional>

#include "em/state_store.h"

namespace transartm {

// Undoes the preparations of a fit that ends in an exception before its first whole update.
class Rollback {
 public:
  // A fit that starts `afresh` replaces the model. Any other changes only its priors and layout, so
  // the old matrices need not be held, which would keep their memory from being reused.
  Rollback(StateStore& store, bool afresh) : store_(store) {
    const std::shared_ptr<const ModelState> state = store.state();
    if (afresh) {
      if (state) old_model_ = store.content();
    } else if (state) {
      old_priors_ = {.theta_prior = state->theta_prior,
                     .phi_prior = state->phi_prior,
                     .num_updates = state->num_updates};
    }
  }
  Rollback(const Rollback&) = delete;
  Rollback& operator=(const Rollback&) = delete;

  ~Rollback() {
    if (std::uncaught_exceptions() == exceptions_) return;
    ModelState state = *store_.state();
    if (old_model_ && state.num_updates == 0) {
      store_.Replace(std::move(*old_model_));
    } else if (old_priors_ && state.num_updates == old_priors_->num_updates &&
               state.phi_prior.empty()) {
      state.theta_prior = old_priors_->theta_prior;
      state.phi_prior = old_priors_->phi_prior;
      store_.Publish(std::move(state));
    }
  }

  // Frees its memory, once the new fit has something of its own.
  void ForgetOldModel() { old_model_.reset(); }

 private:
  StateStore& store_;
  const int exceptions_ = std::uncaught_exceptions();
  std::optional<StateStore::Content> old_model_;
  std::optional<ModelState> old_priors_;
};

}  // namespace transartm
