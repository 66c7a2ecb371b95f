// Streams, events, and graphs that are captured from streams.
#include <chrono>
#include <map>
#include <memory>

#include "cuda/capture/cudart/api.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter): CUDA's
namespace warpglass::capture {
namespace {

using Clock = std::chrono::steady_clock;

// Its branches are run one after another.
struct Graph {
  std::vector<std::function<void()>> work;
  bool is_capturing = true;
  bool is_invalid = false;
};

struct Stream {
  Timeline timeline = default_stream;
  unsigned flags = 0;  // one if it does not wait for the default stream
  int priority = 0;
  std::shared_ptr<Graph> graph{};

  [[nodiscard]] Graph* capture() const { return graph && graph->is_capturing ? graph.get() : nullptr; }
};

struct Event {
  Timeline timeline;
  bool is_timed;
  std::optional<Clock::time_point> time{};
  std::shared_ptr<Graph> graph{};
};

// A handle is a timeline's number. CUDA keeps 1 for the default stream, and 2 for a thread's own.
constexpr Timeline threads_stream = 2;

struct Handles {
  std::map<Timeline, Stream> streams{{default_stream, {}}, {threads_stream, {threads_stream}}};
  std::map<Timeline, Event> events;
  std::map<Timeline, std::shared_ptr<Graph>> graphs;
  Timeline last = threads_stream;
};

Handles& handles() {
  static Handles all;
  return all;
}

template <class Thing>
Thing* find(std::map<Timeline, Thing>& things, const void* handle) {
  const auto found = things.find(reinterpret_cast<Timeline>(handle));
  return found != things.end() ? &found->second : nullptr;
}

Stream* stream_of(const void* handle) {
  return handle != nullptr ? find(handles().streams, handle) : &handles().streams[default_stream];
}

Timeline new_handle(void** handle) {
  *handle =
      reinterpret_cast<void*>(++handles().last);  // NOLINT(performance-no-int-to-ptr): it is never followed
  return handles().last;
}

template <class Thing>
Error destroy(const char* name, std::map<Timeline, Thing>& things, const void* handle) {
  const auto number = reinterpret_cast<Timeline>(handle);
  return call(
      name, [&] { return number > threads_stream && things.erase(number) != 0 ? success : invalid_handle; });
}

// The default stream and the blocking ones wait for each other.
void catch_up(const Stream& stream) {
  runtime->order(host_timeline, stream.timeline);
  if (stream.flags != 0) return;
  runtime->order(default_stream, stream.timeline);
  if (stream.timeline != default_stream) return;
  for (const auto& [timeline, other] : handles().streams) {
    if (other.flags == 0) runtime->order(timeline, default_stream);
  }
}

Error create_stream(const char* name, void** stream, unsigned flags, int priority) {
  return call(name, [&] {
    const Timeline timeline = new_handle(stream);
    handles().streams[timeline] = {timeline, flags & 1U, priority};
  });
}

Error wait_for_event(const char* name, const void* handle) {
  return call(name, [&] {
    const Event* event = find(handles().events, handle);
    if (event != nullptr) runtime->order(event->timeline, host_timeline);
    return event != nullptr ? success : invalid_handle;
  });
}

// The function may tell the host that the stream has come so far.
Error run_on_host(const char* name, void* stream, const std::function<void()>& function) {
  return call(name, [&] {
    return submit(stream, [function] {
      wait_for_device();
      function();
    });
  });
}

// Where the work of streams that have been destroyed goes on.
constexpr Timeline old_streams = ~Timeline{0};

}  // namespace

Error submit(void* stream, std::function<void()> work) {
  const Stream* own = stream_of(stream);
  if (own == nullptr) return invalid_handle;
  if (Graph* graph = own->capture()) {
    graph->work.push_back(std::move(work));
    return success;
  }
  catch_up(*own);
  runtime->use_stream(own->timeline);
  work();
  return success;
}

bool is_capturing(void* stream) {
  return stream_of(stream) != nullptr && stream_of(stream)->capture() != nullptr;
}

Error wait_for_stream(void* stream) {
  const Stream* own = stream_of(stream);
  if (own == nullptr) return invalid_handle;
  if (Graph* graph = own->capture()) {
    graph->is_invalid = true;
    return not_while_capturing;
  }
  catch_up(*own);
  runtime->order(own->timeline, host_timeline);
  return success;
}

void wait_for_device() {
  for (const auto& [timeline, stream] : handles().streams) runtime->order(timeline, old_streams);
  runtime->order(old_streams, host_timeline);
}

WARPGLASS_API Error cudaDeviceSynchronize() { return call(__func__, wait_for_device); }

WARPGLASS_API Error cudaStreamCreate(void** stream) { return create_stream(__func__, stream, 0, 0); }
WARPGLASS_API Error cudaStreamCreateWithFlags(void** stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}
WARPGLASS_API Error cudaStreamCreateWithPriority(void** stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}
WARPGLASS_API Error cudaStreamSynchronize(void* stream) {
  return call(__func__, [&] { return wait_for_stream(stream); });
}
WARPGLASS_API Error cudaStreamQuery(void* stream) {
  return call(__func__, [&] { return wait_for_stream(stream); });
}

WARPGLASS_API Error cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  if (least != nullptr) *least = 0;
  if (greatest != nullptr) *greatest = -5;
  return success;
}

WARPGLASS_API Error cudaStreamGetPriority(void* stream, int* priority) {
  return call(__func__, [&] {
    if (stream_of(stream) != nullptr) *priority = stream_of(stream)->priority;
    return stream_of(stream) != nullptr ? success : invalid_handle;
  });
}

WARPGLASS_API Error cudaStreamDestroy(void* stream) {
  call(__func__, [&] {
    if (const Stream* own = stream_of(stream))
      runtime->order(own->timeline, own->flags == 0 ? default_stream : old_streams);
  });
  return destroy(__func__, handles().streams, stream);
}

WARPGLASS_API Error cudaLaunchHostFunc(void* stream, void (*function)(void*), void* data) {
  return run_on_host(__func__, stream, [=] { function(data); });
}
WARPGLASS_API Error cudaStreamAddCallback(void* stream, void (*function)(void*, Error, void*), void* data,
                                          unsigned) {
  return run_on_host(__func__, stream, [=] { function(stream, success, data); });
}

WARPGLASS_API Error cudaEventCreateWithFlags(void** event, unsigned flags) {
  constexpr unsigned without_timing = 2;
  return call(__func__, [&] {
    const Timeline timeline = new_handle(event);
    handles().events.emplace(timeline, Event{timeline, (flags & without_timing) == 0});
  });
}
WARPGLASS_API Error cudaEventCreate(void** event) { return cudaEventCreateWithFlags(event, 0); }
WARPGLASS_API Error cudaEventSynchronize(void* event) { return wait_for_event(__func__, event); }
WARPGLASS_API Error cudaEventQuery(void* event) { return wait_for_event(__func__, event); }

WARPGLASS_API Error cudaEventDestroy(void* event) {
  call(__func__, [&] {
    if (const Event* known = find(handles().events, event)) runtime->forget(known->timeline);
  });
  return destroy(__func__, handles().events, event);
}

WARPGLASS_API Error cudaEventRecord(void* handle, void* stream) {
  return call(__func__, [&] {
    Event* event = find(handles().events, handle);
    const Stream* own = stream_of(stream);
    if (event == nullptr || own == nullptr) return invalid_handle;
    event->graph = own->graph;
    if (own->capture() != nullptr) return success;
    catch_up(*own);
    runtime->forget(event->timeline);
    runtime->order(own->timeline, event->timeline);
    event->time = Clock::now();
    return success;
  });
}
WARPGLASS_API Error cudaEventRecordWithFlags(void* event, void* stream, unsigned) {
  return cudaEventRecord(event, stream);
}

WARPGLASS_API Error cudaStreamWaitEvent(void* stream, void* handle, unsigned) {
  return call(__func__, [&] {
    const Event* event = find(handles().events, handle);
    Stream* own = stream_of(stream);
    if (event == nullptr || own == nullptr) return invalid_handle;
    if (event->graph && event->graph->is_capturing) own->graph = event->graph;
    runtime->use_stream(own->timeline);
    runtime->order(event->timeline, own->timeline);
    return success;
  });
}

// It is the interpreter's time, by the clock.
WARPGLASS_API Error cudaEventElapsedTime(float* milliseconds, void* start, void* end) {
  return call(__func__, [&] {
    const auto time_of = [](const void* handle) {
      const Event* event = find(handles().events, handle);
      return event != nullptr && event->is_timed ? event->time : std::nullopt;
    };
    const auto [from, to] = std::pair(time_of(start), time_of(end));
    if (!from || !to) return invalid_handle;
    *milliseconds = std::chrono::duration<float, std::milli>(*to - *from).count();
    return success;
  });
}
WARPGLASS_API Error cudaEventElapsedTime_v2(float* milliseconds, void* start, void* end) {
  return cudaEventElapsedTime(milliseconds, start, end);
}

WARPGLASS_API Error cudaStreamBeginCapture(void* stream, int) {
  return call(__func__, [&] {
    Stream* own = stream_of(stream);
    if (own == nullptr) return invalid_handle;
    if (own->timeline == default_stream) return not_while_capturing;
    if (own->capture() != nullptr) return illegal_state;
    own->graph = std::make_shared<Graph>();
    return success;
  });
}

WARPGLASS_API Error cudaStreamEndCapture(void* stream, void** graph) {
  return call(__func__, [&] {
    if (!is_capturing(stream)) return illegal_state;
    const std::shared_ptr<Graph> captured = stream_of(stream)->graph;
    captured->is_capturing = false;
    *graph = nullptr;
    if (captured->is_invalid) return capture_invalidated;
    handles().graphs[new_handle(graph)] = captured;
    return success;
  });
}

WARPGLASS_API Error cudaStreamIsCapturing(void* stream, int* status) {
  return call(__func__, [&] { *status = is_capturing(stream) ? 1 : 0; });
}

WARPGLASS_API Error cudaGraphInstantiate(void** executable, void* handle) {
  return call(__func__, [&] {
    const std::shared_ptr<Graph>* graph = find(handles().graphs, handle);
    if (graph != nullptr) handles().graphs[new_handle(executable)] = *graph;
    return graph != nullptr ? success : invalid_value;
  });
}
WARPGLASS_API Error cudaGraphInstantiateWithFlags(void** executable, void* graph) {
  return cudaGraphInstantiate(executable, graph);
}

WARPGLASS_API Error cudaGraphLaunch(void* executable, void* stream) {
  return call(__func__, [&] {
    const std::shared_ptr<Graph>* graph = find(handles().graphs, executable);
    if (graph == nullptr) return invalid_value;
    return submit(stream, [kept = *graph] {
      for (const auto& work : kept->work) work();
    });
  });
}

WARPGLASS_API Error cudaGraphDestroy(void* graph) { return destroy(__func__, handles().graphs, graph); }
WARPGLASS_API Error cudaGraphExecDestroy(void* graph) { return destroy(__func__, handles().graphs, graph); }

}  // namespace warpglass::capture
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage, readability-named-parameter)
