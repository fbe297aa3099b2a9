"""The nine stages of PyFLEXTRKR's storm tracking, with its files and much simpler science."""

import argparse

import numpy as np
from grids import CELL, FRAMES, SHAPE, grid, load, mean_by_cloud, save

COLD = 241  # kelvin
STATISTICS = ("area", "tb", "lat", "lon", "rain", "land")
BY_TRACK = ("track", "time")


def clouds_at(frame):
    return load(f"cloudid_{frame:02}.nc", "cloud")["cloud"]


def by_track(table):
    return {name: (BY_TRACK, values) for name, values in table.items()}


def idfeatures(advised):
    rows, columns = np.indices(SHAPE) // CELL
    for frame in range(FRAMES):
        tb = load(f"satellite_{frame:02}.nc")["tb"]
        cells = np.where(tb < COLD, 1 + rows * SHAPE[1] + columns, 0)
        cloud = np.unique(cells, return_inverse=True)[1].astype("i4")
        save(f"cloudid_{frame:02}.nc", cloud=grid(cloud), anomaly=grid(tb - COLD))


def tracksingle(advised):
    before = clouds_at(0)
    for frame in range(1, FRAMES):
        now = clouds_at(frame)
        parent = np.zeros(now.max() + 1, "i4")
        np.maximum.at(parent, now[now > 0], before[now > 0])
        save(f"track_{frame:02}.nc", parent=(("cloud",), parent))
        before = now


def gettracks(advised):
    cloud = np.zeros((SHAPE[0] * SHAPE[1] // CELL**2, FRAMES), "i4")
    track_of, tracks = {}, 0
    for frame in range(FRAMES):
        parent = load(f"track_{frame:02}.nc")["parent"] if frame else None
        previous, track_of = track_of, {}
        for number in range(1, clouds_at(frame).max() + 1):
            if frame and parent[number]:
                track_of[number] = previous[parent[number]]
            else:
                track_of[number], tracks = tracks, tracks + 1
            cloud[track_of[number], frame] = number
    save("tracknumbers.nc", cloud=(BY_TRACK, cloud[:tracks]))


def trackstats(advised):
    numbers = load("tracknumbers.nc")["cloud"]
    table = {name: np.zeros(numbers.shape, "f4") for name in ("area", "tb", "lat", "lon")}
    footprint = np.zeros((FRAMES, *SHAPE), "i2")
    lat, lon = np.indices(SHAPE)
    for frame, own in enumerate(numbers.T):
        cloud, anomaly = load(f"cloudid_{frame:02}.nc", "cloud", "anomaly").values()
        table["area"][:, frame] = np.bincount(cloud.ravel())[own] * (own > 0)
        for name, values in (("tb", anomaly + COLD), ("lat", lat), ("lon", lon)):
            table[name][:, frame] = mean_by_cloud(cloud, values)[own] * (own > 0)
        footprint[frame] = cloud > 0
    dense = {} if advised else {"footprint": (("time", "y", "x"), footprint)}
    save("trackstats.nc", **by_track(table), **dense)


def identifymcs(advised):
    table = load("trackstats.nc", "area", "tb", "lat", "lon") | load("tracknumbers.nc")
    large = table["area"].max(axis=1) > 20
    save("mcs_tracks.nc", **by_track({name: values[large] for name, values in table.items()}))


def matchpf(advised):
    table = load("mcs_tracks.nc")
    rain, land = load("precipitation.nc")["rain"], load("landmask.nc")["land"]
    table["rain"], table["land"] = np.zeros((2, *table["cloud"].shape), "f4")
    for frame, own in enumerate(table["cloud"].T):
        cloud = clouds_at(frame)
        table["rain"][:, frame] = mean_by_cloud(cloud, rain[frame])[own] * (own > 0)
        table["land"][:, frame] = mean_by_cloud(cloud, land)[own] * (own > 0)
    save("mcs_tracks_pf.nc", **by_track(table))


def robustmcs(advised):
    table = load("mcs_tracks_pf.nc")
    rain = table["rain"].sum(axis=1)
    wet = rain > np.quantile(rain, 0.02)
    save("mcs_tracks_robust.nc", **by_track({name: values[wet] for name, values in table.items()}))


def mapfeature(advised):
    table = load("mcs_tracks_robust.nc")
    visits = sum(np.isin(clouds_at(frame), own[own > 0]) for frame, own in enumerate(table["cloud"].T))
    save("mcs_map.nc", visits=grid(visits.astype("i4")))

    series = {
        f"track{track:03}_{name}": table[name][track]
        for track in range(len(table["cloud"]))
        for name in STATISTICS
    }
    if advised:
        save("mcs_series.nc", series=(("row", "time"), np.stack(list(series.values()))))
    else:
        save("mcs_series.nc", **{name: (("time",), values) for name, values in series.items()})


def speed(advised):
    stored = load("mcs_series.nc")
    rows = stored["series"] if advised else np.stack(list(stored.values()))
    table = {name: rows[place :: len(STATISTICS)] for place, name in enumerate(STATISTICS)}
    alive = table["area"][:, :-1] > 0
    speeds = np.hypot(np.diff(table["lat"]), np.diff(table["lon"])) * alive
    means = {name: (("track",), values.mean(axis=1)) for name, values in table.items()}
    coverage = (("lat_band",), load("mcs_map.nc")["visits"].mean(axis=1))
    save("mcs_final.nc", speed=(("track", "step"), speeds), coverage=coverage, **means)


STAGES = (idfeatures, tracksingle, gettracks, trackstats, identifymcs, matchpf, robustmcs, mapfeature, speed)

if __name__ == "__main__":
    by_name = {stage.__name__: stage for stage in STAGES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=by_name)
    parser.add_argument("--advised", action="store_true")
    arguments = parser.parse_args()
    by_name[arguments.stage](arguments.advised)
