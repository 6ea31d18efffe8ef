# Stripes can only add an effect of the row to one of the column, which the values of this grid are not.
# Features that see both at once do better: the stripes' conjunctions, hashed tiles, radial bases and Kanerva's prototypes.
title    = "Features of two inputs"
episodes = 3_000
runs     = 10
gamma    = 0.9
env      = gridworld(map = """
  GSSSSS
  SSSSSS
  SSSSSS
  SSSSSS
  SSSSSS
  SSSSSG
""")

let rows    = aggregation(6, dimensions = [0])
let columns = aggregation(6, dimensions = [1])

sweep (features, alpha) in {
  "stripes": (tile_coding(tilings = {1: 1}, tiles = 6), 0.01),
  "conjunctions": (conjunction([rows, columns]), 0.02),
  "hashed": (tile_coding(tilings = 4, tiles = 4, hashing = 64), 0.005),
  "radial": (rbf(centres = 5), 0.02),
  "Kanerva": (kanerva(prototypes = 100, bits = 6), 0.002),
}

agent td = td(alpha = alpha, values = linear(features))

measure error = rms_error(every = 50)

let stripes = mean(td[features = "stripes"].error, last = 10)

plot curve(error, log_y = true)
expect lower(stripes - mean(td[features = "conjunctions"].error, last = 10)) > 0
expect lower(stripes - mean(td[features = "hashed"].error, last = 10)) > 0
expect lower(stripes - mean(td[features = "radial"].error, last = 10)) > 0
expect lower(stripes - mean(td[features = "Kanerva"].error, last = 10)) > 0
