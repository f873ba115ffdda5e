// A Cardhall bot for every game. It reads each turn as a line of JSON, and answers with one of its legal actions.
// Build it with: rustc --target wasm32-wasip1 -O -C strip=symbols bot.rs -o bot.wasm
// What you print to standard error becomes the move's note.

fn main() {
    for turn in std::io::stdin().lines() {
        println!("{}", choose(&turn.unwrap()));
    }
}

fn choose(turn: &str) -> &str {
    let legal = list(turn, r#""legal":["#);
    // Free gains come first: call UNO late, catch a player who forgot to, or call a flip.
    for call in ["uno", "catch", "flip"] {
        if legal.contains(&call) {
            return call;
        }
    }
    if after(turn, r#""game":""#).starts_with("flip\"") {
        let luck = usize::from_str_radix(&after(turn, r#""seed":""#)[..7], 16).unwrap();
        return legal[luck % legal.len()];
    }
    let hand = list(turn, r#""hand":["#);
    legal.into_iter().min_by_key(|action| -worth(action, &hand)).unwrap()
}

/// How good an UNO action looks. They read like "draw", "play red-5 uno", "play wild blue" or "color red".
fn worth(action: &str, hand: &[&str]) -> i32 {
    let words: Vec<&str> = action.split(' ').collect();
    let bonus = if action.ends_with(" uno") { 100 } else { 0 };
    match words[..] {
        ["color", color, ..] => 100 * held(color, hand),
        // A wild always fits, so save it until nothing else does.
        ["play" | "keep", face, ..] if face.starts_with("wild") => {
            100 + words.get(2).map_or(0, |named| held(named, hand)) + bonus
        }
        // Stay in the colour that we hold most of.
        ["play" | "keep", face, ..] => 1000 + 100 * held(color_of(face), hand) + bonus,
        ["challenge"] => -100,
        _ => 0,
    }
}

fn held(color: &str, hand: &[&str]) -> i32 {
    hand.iter().filter(|face| color_of(face) == color).count() as i32
}

fn color_of(face: &str) -> &str {
    face.split('-').next().unwrap()
}

/// The list of strings that follows `key`. For more of the view, make this a Cargo project and add serde_json.
fn list<'a>(turn: &'a str, key: &str) -> Vec<&'a str> {
    let items = after(turn, key).split(']').next().unwrap();
    items.split('"').skip(1).step_by(2).collect()
}

fn after<'a>(turn: &'a str, key: &str) -> &'a str {
    turn.split_once(key).map_or("", |(_, rest)| rest)
}
