// Clocks a design that Verilator has compiled, many times for each call from verilated.py.
// The design is held behind the four ports of `Holder`, in interface.py.

#include <cstdint>
#include <cstring>

#include "Vholder.h"
#include "Vholder___024root.h"

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C" __attribute__((visibility("default")))
#endif

struct Simulation {
    // Times are in femtoseconds, from the last pixel edge so that they never overflow.
    int64_t pixel_period, core_period, next_pixel_edge, next_core_edge;
    VerilatedContext context;
    Vholder top{&context};

    // The context is looked up by thread when the model is destroyed, and several may be open.
    ~Simulation() { Verilated::threadContextp(&context); }

    void set(uint8_t &clock, uint8_t level) {
        clock = level;
        top.eval();
    }
};

EXPORT uint32_t simulation_rom_size() {
    return ROM_SIZE;
}

EXPORT Simulation *simulation_open(int64_t pixel_period, int64_t pixel_phase, int64_t core_period,
                                   int64_t core_phase, const uint32_t *inputs,
                                   const uint8_t *rom, uint32_t rom_size) {
    auto *simulation = new Simulation{pixel_period, core_period, pixel_phase, core_phase};
    std::memcpy(&simulation->top.inputs, inputs, sizeof simulation->top.inputs);
    simulation->top.eval();  // Runs the `initial` blocks, which would overwrite the ROM.
#if ROM_SIZE
    for (uint32_t i = 0; i < rom_size; i++) simulation->top.rootp->holder__DOT__start_rom[i] = rom[i];
#endif
    return simulation;
}

// `outputs` holds those of the last clock run, both before the call and after it.
EXPORT uint32_t simulation_run(Simulation *simulation, const uint32_t *inputs, uint32_t cycles,
                               const uint32_t *watched, uint32_t *video, uint32_t *outputs) {
    Vholder &top = simulation->top;
    uint32_t before[OUTPUT_WORDS], done = 0, changed = 0;
    std::memcpy(before, outputs, sizeof before);
    std::memcpy(&top.inputs, inputs, sizeof top.inputs);
    while (done < cycles && !changed) {
        if (TWO_CLOCKS) {
            while (simulation->next_core_edge < simulation->next_pixel_edge) {
                simulation->set(top.core_clock, 0);
                simulation->set(top.core_clock, 1);
                simulation->next_core_edge += simulation->core_period;
            }
            simulation->next_core_edge -= simulation->next_pixel_edge;
        }
        simulation->set(top.pixel_clock, 0);
        std::memcpy(outputs, &top.outputs, sizeof before);
        simulation->set(top.pixel_clock, 1);
        simulation->next_pixel_edge = simulation->pixel_period;
        video[done++] = outputs[0];
        for (int i = 0; i < OUTPUT_WORDS; i++) changed |= (outputs[i] ^ before[i]) & watched[i];
    }
    return done;
}

EXPORT void simulation_close(Simulation *simulation) {
    delete simulation;
}
