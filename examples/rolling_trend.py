"""Rolling regression: the trend of a temperature over a one-minute sliding window.

On a MicroPython board, copy running.py beside this file and import from `running` instead.
Run it with:  python -m examples.rolling_trend
"""

from purelinreg.running import RunningLine

WINDOW_SIZE = 60
START_TIME = 1_700_000_000


def generate_samples():
    """Yield synthetic (time, °C) pairs: −0.01 °C per second for two minutes, and then +0.01."""
    for second in range(300):
        noise = (second * 37 % 11 - 5) / 100
        yield START_TIME + second, 20 + 0.01 * abs(second - 120) + noise


def main():
    line, window = RunningLine(), []
    for time, temperature in generate_samples():
        if line.n == WINDOW_SIZE:
            line.remove(*window.pop(0))
        window.append((time, temperature))
        line.add(time, temperature)
        elapsed = time - START_TIME + 1
        if elapsed % 60 == 0:
            print(f"After {elapsed:3} s: {60 * line.slope:+.2f} degrees per minute")


if __name__ == "__main__":
    main()
