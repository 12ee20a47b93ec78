#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "base/stop_check.h"
#include "transartm/monitor.h"

namespace transartm {

// The cores that this process may use.
size_t AvailableCores();

// Threads for the length of one call. The thread that creates the pool is worker 0, and the only
// one that talks to the Monitor. Tasks run with denormal floats flushed to zero, and may start
// jobs of their own. The first exception stops the pool's other work and reaches whoever waits.
class ProcessorPool {
 public:
  using Task = std::function<void(size_t index, size_t worker)>;

  // Numbered tasks under way. Destroying it drops those not begun and waits for the rest.
  class Job {
   public:
    Job(ProcessorPool& pool, size_t count, Task task, bool interruptible);
    ~Job();
    // Takes part in the work until it is done.
    void Wait();

   private:
    friend ProcessorPool;
    void Drain(size_t worker);
    void Retire();

    ProcessorPool& pool_;
    const size_t count_;
    const Task task_;
    const bool interruptible_;
    std::atomic<size_t> next_ = 0;
    std::atomic<size_t> helpers_ = 0;
    std::atomic<bool> failed_ = false;
    bool offered_ = false;
  };

  // 0 threads is AvailableCores(). Threads start when there is first work to share.
  ProcessorPool(size_t num_threads, const Monitor& monitor);
  ~ProcessorPool();

  size_t size() const { return size_; }

  void Run(size_t count, Task task);
  // As Run, but a request to stop waits until it is done.
  void RunToEnd(size_t count, Task task);
  // Idle workers take up jobs in the order they were started, while the caller goes on.
  std::unique_ptr<Job> Start(size_t count, Task task);

  // Throws if the work should stop. Long tasks call it now and then.
  void CheckStop();

 private:
  void Offer(Job& job);
  void Work(size_t worker);
  size_t CurrentWorker();
  void Fail(std::exception_ptr error);
  [[noreturn]] void Rethrow();

  const size_t size_;
  const std::thread::id owner_ = std::this_thread::get_id();
  StopCheck stop_check_;
  std::atomic<bool> stopping_ = false;
  // Counts the changes that idle workers must look at.
  std::atomic<uint64_t> news_ = 0;

  std::mutex mutex_;
  std::condition_variable work_offered_;
  std::condition_variable helper_left_;
  std::vector<std::thread> threads_;
  std::vector<Job*> jobs_;
  std::exception_ptr error_;
  bool closing_ = false;
};

}  // namespace transartm
