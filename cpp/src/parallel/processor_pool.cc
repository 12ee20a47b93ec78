#include "parallel/processor_pool.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>

#ifdef __linux__
#include <sched.h>
#endif

#include "parallel/flush_denormals.h"

namespace transartm {
namespace {

// Most waits end within microseconds, far sooner than a sleeping thread would wake.
template <typename Condition>
bool SpinUntil(Condition condition) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point end = Clock::now() + std::chrono::microseconds(300);
  while (!condition()) {
    if (Clock::now() > end) return false;
    std::this_thread::yield();
  }
  return true;
}

// The mutex is held for nanoseconds, so trying again beats going to sleep on it.
std::unique_lock<std::mutex> LockQuickly(std::mutex& mutex) {
  std::unique_lock lock(mutex, std::try_to_lock);
  if (!lock && !SpinUntil([&] { return lock.try_lock(); })) lock.lock();
  return lock;
}

}  // namespace

size_t AvailableCores() {
  static const size_t cores = [] {
    size_t count = std::thread::hardware_concurrency();
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0) count = CPU_COUNT(&allowed);
    double quota, period;
    if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
      count = std::min(count, static_cast<size_t>(std::ceil(quota / period)));
    }
#endif
    return std::max<size_t>(count, 1);
  }();
  return cores;
}

ProcessorPool::Job::Job(ProcessorPool& pool, size_t count, Task task, bool interruptible)
    : pool_(pool), count_(count), task_(std::move(task)), interruptible_(interruptible) {}

ProcessorPool::Job::~Job() {
  if (!offered_) return;
  next_ = count_;
  pool_.Fail(std::make_exception_ptr(Cancelled()));
  Retire();
}

void ProcessorPool::Job::Wait() {
  Drain(pool_.CurrentWorker());
  if (offered_) Retire();
  if (failed_) pool_.Rethrow();
}

void ProcessorPool::Job::Drain(size_t worker) {
  try {
    for (size_t index; !failed_ && (index = next_++) < count_;) {
      if (interruptible_) pool_.CheckStop();
      const FlushDenormals flush;
      task_(index, worker);
    }
  } catch (...) {
    pool_.Fail(std::current_exception());
    failed_ = true;
  }
}

void ProcessorPool::Job::Retire() {
  const auto alone = [this] { return helpers_ == 0; };
  SpinUntil(alone);
  std::unique_lock lock = LockQuickly(pool_.mutex_);
  std::erase(pool_.jobs_, this);
  offered_ = false;
  while (!pool_.helper_left_.wait_for(lock, std::chrono::milliseconds(20), alone)) {
    if (!interruptible_) continue;
    lock.unlock();
    try {
      pool_.CheckStop();
    } catch (...) {
      pool_.Fail(std::current_exception());
      failed_ = true;
    }
    lock.lock();
  }
}

ProcessorPool::ProcessorPool(size_t num_threads, const Monitor& monitor)
    : size_(num_threads == 0 ? AvailableCores() : num_threads), stop_check_(monitor) {}

ProcessorPool::~ProcessorPool() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
    ++news_;
  }
  work_offered_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ProcessorPool::Run(size_t count, Task task) {
  Job job(*this, count, std::move(task), true);
  if (count > 1) Offer(job);
  job.Wait();
}

void ProcessorPool::RunToEnd(size_t count, Task task) {
  Job job(*this, count, std::move(task), false);
  if (count > 1) Offer(job);
  job.Wait();
}

std::unique_ptr<ProcessorPool::Job> ProcessorPool::Start(size_t count, Task task) {
  auto job = std::make_unique<Job>(*this, count, std::move(task), true);
  Offer(*job);
  return job;
}

void ProcessorPool::CheckStop() {
  if (stopping_) Rethrow();
  if (std::this_thread::get_id() == owner_) stop_check_();
}

void ProcessorPool::Offer(Job& job) {
  if (size_ == 1) return;
  {
    const std::unique_lock lock = LockQuickly(mutex_);
    while (threads_.size() + 1 < size_) {
      threads_.emplace_back(&ProcessorPool::Work, this, threads_.size() + 1);
    }
    jobs_.push_back(&job);
    job.offered_ = true;
    ++news_;
  }
  work_offered_.notify_all();
}

void ProcessorPool::Work(size_t worker) {
  std::unique_lock lock = LockQuickly(mutex_);
  while (!closing_) {
    const uint64_t seen = news_;
    const auto open = std::find_if(jobs_.begin(), jobs_.end(), [](const Job* job) {
      return job->next_ < job->count_ && !job->failed_;
    });
    if (open != jobs_.end()) {
      Job& job = **open;
      ++job.helpers_;
      lock.unlock();
      job.Drain(worker);
      lock = LockQuickly(mutex_);
      --job.helpers_;
      helper_left_.notify_all();
    } else {
      const auto has_news = [&] { return news_ != seen; };
      lock.unlock();
      SpinUntil(has_news);
      lock = LockQuickly(mutex_);
      work_offered_.wait(lock, has_news);
    }
  }
}

size_t ProcessorPool::CurrentWorker() {
  const std::thread::id self = std::this_thread::get_id();
  if (self == owner_) return 0;
  const std::unique_lock lock = LockQuickly(mutex_);
  const auto thread = std::find_if(threads_.begin(), threads_.end(),
                                   [&](const std::thread& t) { return t.get_id() == self; });
  return thread - threads_.begin() + 1;
}

void ProcessorPool::Fail(std::exception_ptr error) {
  const std::lock_guard lock(mutex_);
  if (!error_) error_ = std::move(error);
  stopping_ = true;
}

void ProcessorPool::Rethrow() {
  const std::lock_guard lock(mutex_);
  std::rethrow_exception(error_);
}

}  // namespace transartm
