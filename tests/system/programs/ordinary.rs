// Uses the system as ordinary Rust programs do, tells what it found, and panics on its second turn.
use std::{collections::HashMap, fs, thread, time};

fn main() {
    for (number, _) in std::io::stdin().lines().enumerate() {
        assert!(number == 0);
        let weights: HashMap<usize, String> =
            fs::read_to_string("data/weights.txt").unwrap().split(' ').map(String::from).enumerate().collect();
        let before = time::Instant::now();
        thread::sleep(time::Duration::from_secs(100));
        let wrote = fs::write("log", "").map_or("refused", |_| "wrote");
        eprintln!("{} {} {} {}", weights[&1], fs::read_dir("data").unwrap().count(), before.elapsed().as_secs(), wrote);
        println!("draw");
    }
}
