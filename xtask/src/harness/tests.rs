//! The harness against `guest/src/bin/calibration.rs`, whose costs are known.

use super::*;

fn words() -> Vec<u8> {
    (1..=200u32).flat_map(u32::to_le_bytes).collect()
}

fn run(bench: &mut Bench, task: &str) -> Result<Run> {
    bench.run("calibration", &[task.as_bytes(), &words()])
}

#[test]
#[ignore = "needs the emulator"]
fn cycles_grow_with_the_work_and_outputs_reach_the_host() -> Result<()> {
    let mut bench = Bench::default();
    let run = run(&mut bench, "sum")?;
    run.check("sums", &[0u32, 5050, 20100])?;
    assert!(run.check("sums", &[0u32, 5050, 20101]).is_err());
    assert!(run.check("sums", &[0u32, 5050]).is_err());

    let span = run.span("sum")?;
    let [none, half, all] = span.cycles[..] else {
        panic!("three calls were measured");
    };
    assert!(none < 60.0, "{none}");
    assert!((300.0..1500.0).contains(&(all - half)), "{half} {all}");
    assert_eq!((span.count(), span.worst()), (3.0, all));
    // The three calls read 0, 400 and 800 bytes, in lines of 8 that each cost 56 cycles.
    let lines = (span.cold_mean_from_ram() - span.mean()) / 56.0;
    assert!((49.9..52.0).contains(&lines), "{lines}");
    assert!(span.cold_mean() > span.cold_mean_from_ram());
    assert!(span.hot_bytes < bench.flash_bytes("calibration")?);
    bench.profile.print_functions()?;
    bench.profile.print_code("sum")
}

#[test]
#[ignore = "needs the emulator"]
fn the_stack_of_a_span_includes_its_locals() -> Result<()> {
    let bytes = run(&mut Bench::default(), "stack")?
        .span("stack")?
        .stack_bytes;
    assert!((1000.0..1100.0).contains(&bytes), "{bytes}");
    Ok(())
}

#[test]
#[ignore = "needs the emulator"]
fn faults_and_panics_fail_the_run() {
    for (task, cause) in [("unaligned", "unaligned 2-byte"), ("?", "no such task")] {
        let error = run(&mut Bench::default(), task).err().expect(task);
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs valgrind"]
fn callgrind_counts_the_span_alone() -> Result<()> {
    let inputs = [b"sum".to_vec(), words()];
    let instructions = Bench::default().host_instructions("calibration", &inputs, "sum")?;
    assert!((300.0..3000.0).contains(&instructions), "{instructions}");
    Ok(())
}

#[test]
fn the_gate_allows_three_percent_and_no_silent_change_of_names() {
    let figures = |costs: &[(&str, f64)]| {
        let mut bench = Bench::default();
        bench.note("baseline", costs[0].1 * 100.0);
        for &(name, value) in costs {
            bench.cost(name, value);
        }
        bench.figures
    };
    let mut record = Record::default();
    record.set("suite", &figures(&[("a", 100.0)]));
    let regressions = |costs| record.regressions("suite", &figures(costs));
    assert!(regressions(&[("a", 103.0)]).is_empty());
    assert_eq!(regressions(&[("a", 103.1)]), ["a grew from 100 to 103.1"]);
    assert_eq!(
        regressions(&[("b", 1.0)]),
        ["b is not recorded", "a is no longer measured"]
    );
}
