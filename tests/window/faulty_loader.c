// Stands between a program and the Vulkan loader, and makes a sound driver fail as real ones do.
//
// Files in the folder FOLDER steer it, and it adds a byte to `submissions` there for each submission.
//   lose-once     The next submission loses its device, and removes the file.
//   lose-always   Every submission does.
//   memory        Holds the most bytes that may be allocated.
//   slow          Timestamps run a thousand times as fast.

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// As much of vulkan.h as is needed.
enum { SUCCESS = 0, ERROR_OUT_OF_DEVICE_MEMORY = -2, ERROR_DEVICE_LOST = -4 };
typedef struct { int type; const void *next; uint64_t size; } MemoryAllocateInfo;
typedef void *(*GetProcAddr)(void *, const char *);

static GetProcAddr real_vkGetDeviceProcAddr;
static int (*real_vkQueueSubmit2)(void *, uint32_t, const void *, uint64_t);
static int (*real_vkQueueWaitIdle)(void *);
static int (*real_vkWaitForFences)(void *, uint32_t, const void *, uint32_t, uint64_t);
static void (*real_vkDestroyDevice)(void *, const void *);
static int (*real_vkAllocateMemory)(void *, const MemoryAllocateInfo *, const void *, uint64_t *);
static void (*real_vkFreeMemory)(void *, uint64_t, const void *);
static int (*real_vkGetQueryPoolResults)(void *, uint64_t, uint32_t, uint32_t, size_t, uint64_t *, uint64_t, uint32_t);

static int exists(const char *path) { return access(path, F_OK) == 0; }

// A device and its queues all start with the address of one table of the loader's.
static void *device_of(void *object) { return *(void **)object; }

static void *_Atomic lost_device;

static int unless_lost(void *object, int result) {
    return device_of(object) == lost_device ? ERROR_DEVICE_LOST : result;
}

static int our_vkQueueSubmit2(void *queue, uint32_t count, const void *submits, uint64_t fence) {
    int tally = open(FOLDER "/submissions", O_WRONLY | O_APPEND | O_CREAT, 0600);
    (void)!write(tally, ".", 1);
    close(tally);
    if (unlink(FOLDER "/lose-once") == 0 || exists(FOLDER "/lose-always")) lost_device = device_of(queue);
    int result = unless_lost(queue, real_vkQueueSubmit2(queue, count, submits, fence));
    // A lost device uses nothing any more, so the program may free what the real one still works on.
    if (result == ERROR_DEVICE_LOST) real_vkQueueWaitIdle(queue);
    return result;
}

static int our_vkQueueWaitIdle(void *queue) { return unless_lost(queue, real_vkQueueWaitIdle(queue)); }

static int our_vkWaitForFences(void *device, uint32_t count, const void *fences, uint32_t all, uint64_t timeout) {
    return unless_lost(device, real_vkWaitForFences(device, count, fences, all, timeout));
}

static void our_vkDestroyDevice(void *device, const void *allocator) {
    if (device_of(device) == lost_device) lost_device = NULL;
    real_vkDestroyDevice(device, allocator);
}

enum { MAX_ALLOCATIONS = 4096 };
static struct { uint64_t memory, size; } allocations[MAX_ALLOCATIONS];
static uint64_t allocated_bytes;
static pthread_mutex_t memory_lock = PTHREAD_MUTEX_INITIALIZER;

// With 0, it finds a free entry.
static int entry_of(uint64_t memory) {
    int entry = 0;
    while (entry < MAX_ALLOCATIONS - 1 && allocations[entry].memory != memory) entry++;
    return entry;
}

static uint64_t max_bytes(void) {
    unsigned long long bytes = UINT64_MAX;
    FILE *file = fopen(FOLDER "/memory", "r");
    if (file) {
        (void)!fscanf(file, "%llu", &bytes);
        fclose(file);
    }
    return bytes;
}

static int our_vkAllocateMemory(void *device, const MemoryAllocateInfo *info, const void *allocator, uint64_t *memory) {
    pthread_mutex_lock(&memory_lock);
    int fits = allocated_bytes + info->size <= max_bytes();
    int result = fits ? real_vkAllocateMemory(device, info, allocator, memory) : ERROR_OUT_OF_DEVICE_MEMORY;
    if (result == SUCCESS) {
        int entry = entry_of(0);
        allocations[entry].memory = *memory;
        allocations[entry].size = info->size;
        allocated_bytes += info->size;
    }
    pthread_mutex_unlock(&memory_lock);
    return result;
}

static void our_vkFreeMemory(void *device, uint64_t memory, const void *allocator) {
    pthread_mutex_lock(&memory_lock);
    int entry = entry_of(memory);
    allocated_bytes -= allocations[entry].size;
    memset(&allocations[entry], 0, sizeof allocations[entry]);
    real_vkFreeMemory(device, memory, allocator);
    pthread_mutex_unlock(&memory_lock);
}

static int our_vkGetQueryPoolResults(
    void *device, uint64_t pool, uint32_t first, uint32_t count, size_t size, uint64_t *ticks, uint64_t stride, uint32_t flags
) {
    int result = real_vkGetQueryPoolResults(device, pool, first, count, size, ticks, stride, flags);
    if (exists(FOLDER "/slow")) {
        for (uint32_t i = 1; i < count; i++) ticks[i] = ticks[0] + 1000 * (ticks[i] - ticks[0]);
    }
    return result;
}

#define REPLACE(function) \
    if (real && strcmp(name, #function) == 0) { \
        real_##function = real; \
        return our_##function; \
    }

static void *our_vkGetDeviceProcAddr(void *device, const char *name) {
    void *real = real_vkGetDeviceProcAddr(device, name);
    REPLACE(vkQueueSubmit2)
    REPLACE(vkQueueWaitIdle)
    REPLACE(vkWaitForFences)
    REPLACE(vkDestroyDevice)
    REPLACE(vkAllocateMemory)
    REPLACE(vkFreeMemory)
    REPLACE(vkGetQueryPoolResults)
    return real;
}

// The program finds all other functions through this one.
void *vkGetInstanceProcAddr(void *instance, const char *name) {
    GetProcAddr of_loader = dlsym(dlopen(REAL_LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    void *real = of_loader(instance, name);
    REPLACE(vkGetDeviceProcAddr)
    return real;
}
