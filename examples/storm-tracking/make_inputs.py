"""Makes up the observations: cloud-top temperatures of drifting storms, rain, and a land mask."""

import numpy as np
from grids import CELL, FRAMES, SHAPE, grid, save

rng = np.random.default_rng(0)
cells = (SHAPE[0] // CELL, SHAPE[1] // CELL)
y, x = np.indices(SHAPE) % CELL


def by_cell(low, high):
    return np.kron(rng.uniform(low, high, cells), np.ones((CELL, CELL)))


radius, drift, birth = by_cell(3, 7), by_cell(-6, 6), by_cell(-1, 0.5)
rain = []
for frame in range(FRAMES):
    age = frame / FRAMES
    distance = np.hypot(y - CELL / 2, x - CELL / 2 - drift * (age - 0.5))
    strength = np.exp(-((distance / radius) ** 2)) * (age >= birth)
    temperature = 290 - 90 * strength + rng.normal(0, 1, SHAPE)
    save(f"satellite_{frame:02}.nc", tb=grid(temperature.astype("f4")))
    rain.append(20 * strength * rng.random(SHAPE))

save("precipitation.nc", rain=(("time", "lat", "lon"), np.array(rain, "f4")))
save("landmask.nc", land=grid(by_cell(0, 1).astype("f4")))
