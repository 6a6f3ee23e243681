//! Files written out by hand, with no help from the encoder or the library's constants.

/// A chunk or a field, to be changed one piece at a time.
#[derive(Clone, Debug)]
pub enum Node {
    Container(u32, Vec<Node>),
    Fields(u32, Vec<Node>),
    Leaf(u32, Vec<u8>),
}
use Node::{Container, Fields, Leaf};

pub const ONE: i16 = 32767;

impl Node {
    pub fn id(&self) -> u32 {
        let (Container(id, _) | Fields(id, _) | Leaf(id, _)) = self;
        *id
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mark = u32::from(matches!(self, Container(..))) << 31;
        let payload = self.payload();
        let header = [self.id(), payload.len() as u32 | mark];
        [header.map(u32::to_le_bytes).as_flattened(), &payload].concat()
    }

    pub fn payload(&self) -> Vec<u8> {
        let field = |node: &Node| {
            [
                vec![node.id() as u8, node.payload().len() as u8],
                node.payload(),
            ]
            .concat()
        };
        match self {
            Container(_, chunks) => chunks.iter().flat_map(Node::bytes).collect(),
            Fields(_, fields) => fields.iter().flat_map(field).collect(),
            Leaf(_, payload) => payload.clone(),
        }
    }

    /// The children of the first descendant down this path of ids.
    pub fn children(&mut self, path: &[u32]) -> &mut Vec<Node> {
        let (Container(_, children) | Fields(_, children)) = self else {
            panic!("a leaf has no children")
        };
        match path {
            [] => children,
            [id, rest @ ..] => children
                .iter_mut()
                .find(|it| it.id() == *id)
                .unwrap()
                .children(rest),
        }
    }

    /// With the first child of `parent` that has the id of `new` replaced by it.
    pub fn with(mut self, parent: &[u32], new: Node) -> Self {
        let children = self.children(parent);
        let place = children.iter().position(|it| it.id() == new.id()).unwrap();
        children[place] = new;
        self
    }

    pub fn without(mut self, parent: &[u32], id: u32) -> Self {
        self.children(parent).retain(|it| it.id() != id);
        self
    }

    pub fn inserting(mut self, parent: &[u32], place: usize, new: Node) -> Self {
        self.children(parent).insert(place, new);
        self
    }
}

pub fn longs(id: u32, values: &[u32]) -> Node {
    Leaf(id, values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

pub fn floats(id: u32, values: &[f32]) -> Node {
    Leaf(id, values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

pub fn words(id: u32, values: &[u16]) -> Node {
    Leaf(id, values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

pub fn signed(id: u32, values: &[i16]) -> Node {
    Leaf(id, values.iter().flat_map(|it| it.to_le_bytes()).collect())
}

pub fn text(id: u32, text: &str) -> Node {
    Leaf(id, [text.as_bytes(), &[0]].concat())
}

const TRANSLATIONS: [u16; 9] = [0, 0, 0, 4, 8, 65535, 8, 0, 40000];
const SCALES: [u16; 9] = [0, 0, 0, 1, 2, 3, 4, 4, 4];
/// No turn, a quarter turn about Z with its sign flipped, and a half turn about Z.
const ROTATIONS: [i16; 12] = [0, 0, 0, ONE, 0, 0, -23170, -23170, 0, 0, ONE, 0];

fn bone_fields(name: &str, index: u32, flag: u32) -> Vec<Node> {
    vec![
        text(4, name),
        longs(5, &[index]),
        longs(10, &[flag]),
        floats(6, &[1.0, -2.0, 0.5]),
        floats(7, &[0.25, 0.5, 1.0 / 1024.0]),
        floats(8, &[1.0; 3]),
        floats(9, &[0.5; 3]),
    ]
}

fn header() -> Vec<Node> {
    vec![longs(1, &[3]), floats(2, &[30.0]), longs(3, &[2])]
}

/// Three frames. Bone "arm" has all five tracks, and bone "hand" has none.
pub fn format_1() -> Node {
    let arm = vec![
        Fields(0x1003, bone_fields("arm", 1, 0)),
        words(0x1004, &TRANSLATIONS),
        words(0x1005, &SCALES),
        signed(0x1006, &ROTATIONS),
        Leaf(0x1007, vec![0b101]),
        Leaf(0x1008, vec![0b010]),
    ];
    let hand = vec![
        Fields(0x1003, bone_fields("hand", 2, 1)),
        signed(0x1006, &[ONE, 0, 0, 0]),
    ];
    Container(
        0x1000,
        vec![
            Fields(0x1001, header()),
            Container(0x1002, arm),
            Container(0x1002, hand),
        ],
    )
}

/// The same clip as [`format_1`].
pub fn format_2() -> Node {
    let pooled = |fields: Vec<Node>, slot: u16, rotation: [i16; 4]| {
        let slots = [14, 15, 16].map(|id| words(id, &[slot]));
        Fields(
            0x1003,
            [&fields[..], &slots, &[signed(17, &rotation)]].concat(),
        )
    };
    let arm = vec![
        pooled(bone_fields("arm", 1, 0), 0, [0, 0, 0, ONE]),
        Leaf(0x1007, vec![0b101]),
        Leaf(0x1008, vec![0b010]),
    ];
    let hand = vec![pooled(bone_fields("hand", 2, 1), 0xFFFF, [ONE, 0, 0, 0])];
    let widths = vec![longs(11, &[4]), longs(12, &[3]), longs(13, &[3])];
    let chunks = vec![
        Fields(0x1001, [header(), widths].concat()),
        Container(0x1002, arm),
        Container(0x1002, hand),
        words(0x100A, &TRANSLATIONS),
        signed(0x1009, &ROTATIONS),
        words(0x100B, &SCALES),
    ];
    Container(0x1000, chunks)
}

pub const HEADER: &[u32] = &[0x1001];
pub const ARM: &[u32] = &[0x1002];
pub const ARM_FIELDS: &[u32] = &[0x1002, 0x1003];
