//! CSV files, as people and spreadsheets write them.

use crate::folder::{Folder, PLACED, assert_near, assert_refused, corners, utf16};

#[test]
fn every_spelling_gives_the_same_placements() {
    let spellings: [Vec<u8>; 10] = [
        "x,y,z,yaw,scale\n1.5,2,-3,0,1\n4,5,6,180,2.5\n".into(),
        "\u{FEFF}X,Y,Z,Yaw,SCALE\r\n1.5,2,-3,0,1\r\n\r\n4,5,6,180,2.5".into(),
        "\n x , y , z , yaw , scale\r 1.5 , 2 , -3 , 0 , 1\r  \r4,5,6,180,2.5\r".into(),
        "x;y;z;yaw;scale\n1,5;2;-3;0;1\n4;5;6;180;2,5\n;;;;\n".into(),
        "x;y;z;yaw;scale\n1.5;2;-3;0;1\n4;5;6;180;2.5\n".into(),
        utf16("x\ty\tz\tyaw\tscale\r\n1.5\t2\t-3\t0\t1\r\n4\t5\t6\t180\t2.5\r\n"),
        b"name,scale,z,y,x,yaw\n\"caf\xE9,\nbar\",1,-3,2,1.5,0\nb,2.5,6,5,4,180".into(),
        "\"x\",\"y\",\"z\",\"yaw\",\"scale\"\n\"1.5\",+2,-3E+00,,\n4,5,6,180,2.5\n".into(),
        ",x,y,z,yaw,scale,,\n0,1.5,2,-3\n1,4,5,6,180,2.5,,\n".into(),
        "x, y, z, yaw, scale\n1.5, 2, -3, 0, 1\n4, 5, 6, -180, 2.5\n".into(),
    ];
    let folder = Folder::new();
    for bytes in spellings {
        folder.write("lots.csv", bytes);
        let scene = folder.load(PLACED, &[]).unwrap();
        assert_eq!(scene.instances.len(), 2);
        assert_near(corners(&scene, 0)[0], [2.5, 2.0, -3.0]);
        assert_near(corners(&scene, 1)[0], [1.5, 5.0, 6.0]);
    }
}

#[test]
fn a_doubtful_file_is_refused_with_its_line_and_cause() {
    let folder = Folder::new();
    for (csv, parts) in [
        ("", &["lots.csv:1:", "empty"][..]),
        ("My lots\nx,y,z\n1,2,3", &["lots.csv:1:", "no column `x`", "my lots"]),
        ("x,y\n1,2", &["no column `z`"]),
        ("x,y,z,X\n1,2,3,4", &["two columns `x`"]),
        ("x,y,z,scael\n1,2,3,4", &["`scael`", "`scale`"]),
        ("x,y,z,yaw (rad)\n1,2,3,4", &["`yaw (rad)`"]),
        ("x,y,z\r\n\r\n1,2,3\r\n\r\n1,NaN,3", &["lots.csv:5:", "y is `NaN`"]),
        ("x,y,z\n1,2,3\n1,2", &["lots.csv:3:", "z is empty"]),
        ("x,y,z\n1,5,2,3", &["lots.csv:2:", "comma"]),
        ("x,y,z\n\"1,234\",2,3", &["x is `1,234`"]),
        ("x;y;z\n1,5;0;0\n1.234;0;0", &["lots.csv:3:", "thousands"]),
        ("x,y,z\n1e300,2,3", &["1e300"]),
        ("x,y,z\n\u{1B}[2J,2,3", &["\\u{1b}"]),
        ("x,y,z,scale\n1,2,3,0", &["scale must not be 0"]),
        ("x,y,z,name\n0,0,0,\"Old mill\n20,0,0,Bakery\n", &["lots.csv:2:", "quote"]),
        ("x,y,z,name,yaw\n0,0,0,Mill,0\r\n20,0,0,\"Inn,90", &["lots.csv:3:", "quote"]),
        ("x,y,z,name\n0,0,0,\"Mill\n20,0,0,Inn\"\n40,0,0,School", &["lots.csv:2:", "quote"]),
        ("name;x;y;z\n\"Mill;0,5;0;0\n\"Inn;20,5;0;0", &["lots.csv:2:", "quote"]),
        ("x,y,z,\"name\n0,0,0,Mill", &["lots.csv:1:", "quote"]),
        (
            "X,Y,Z\n500000,5400000,312\n500025,5400025,312\n0,0,0",
            &["5400 km", "y is up", "instances_up = \"z\""],
        ),
        ("name,x,y,z\nMill,10,0,5\nInn,20,0,5\nGrand Total,30,0,10", &["lots.csv:4:", "total"]),
        ("PK\u{3}\u{4}\0\0", &["lots.csv", "not plain text"]),
    ] {
        folder.write("lots.csv", csv);
        assert_refused(folder.load(PLACED, &[]), parts);
    }
}

#[test]
fn a_quote_within_a_cell_is_text() {
    let folder = Folder::new();
    folder.write("lots.csv", "x,y,z,name\n0,0,0,5\" pipe\n1,0,0,\"Old\" mill\n2,0,0,\"The \"\"Inn\"\"\"");
    assert_eq!(folder.load(PLACED, &[]).unwrap().instances.len(), 3);
}

#[test]
fn a_table_says_which_way_is_up() {
    let folder = Folder::new();
    folder.write("lots.csv", "X,Y,Z,yaw\n500000,5400000,312,90");
    // The model's east corner turns to the north, which is -z.
    let z_up = folder.load(format!("{PLACED}instances_up = 'z'"), &[]).unwrap();
    assert_near(corners(&z_up, 0)[0], [500_000.0, 312.0, -5_400_001.0]);
    let y_up = folder.load(PLACED, &["model.instances_up=y"]).unwrap();
    assert_near(corners(&y_up, 0)[0], [500_000.0, 5_400_000.0, 311.0]);
}

#[test]
fn a_stray_row_is_placed_but_spoils_neither_precision_nor_framing() {
    let folder = Folder::new();
    for stray in ["0,0,0", "500003,0,540000"] {
        folder.write("lots.csv", format!("x,y,z\n500000.37,0,5400000.13\n{stray}\n500006.77,0,5400000.13"));
        let scene = folder.load(PLACED, &[]).unwrap();
        assert_near(corners(&scene, 2)[0], [500_007.77, 0.0, 5_400_000.13]);
        assert_near(scene.subject_bounds().half_size().as_dvec3(), [3.7, 1.0, 1.5]);
    }
}
