//! Words that reports of different incidents share.

use eventlens_facts::words::List;

eventlens_facts::lists! {
    /// A plural in -s needs no entry.
    pub COMMON = "the and was said were from that after have been for when with has had who which are they their his her \
        she him its while also not into out but under over there them all where other about off due being least more some \
        could this told will another against down however came than many left along later yet here before during among \
        behind between away did got both any few since may still such would through because now then even very far \
        towards only soon like next our well get too back put these what though without can ago already each just same \
        those most made new around near nearby one two three four five six seven eight nine ten first second third \
        several dozen hundred thousand lakh half say says it is in on at of to as an by we he no be or if \
        monday tuesday wednesday thursday friday saturday sunday january february march april june july august september \
        october november december jan feb mar apr jun jul aug sep oct nov dec today yesterday morning afternoon evening \
        night early late hour minute day week month year old time last earlier meanwhile following immediately \
        police officer official inspector commissioner deputy superintendent senior spokesman spokesperson minister chief \
        president prime government authority authorities department ministry agency service corporation municipal \
        management disaster emergency national state central general district area city town village region province \
        country capital local locals resident north south east west northern southern eastern western nagar road highway \
        station hospital medical college doctor treatment admitted rushed shifted taken undergoing declared brought \
        condition critical critically serious seriously severe minor major massive killed killing kill die died dead \
        death deceased toll body bodies victim injured injury injuries hurt wounded sustained suffered succumbed casualty \
        casualties life lives lost people person man men woman women child children family families member personnel \
        accident mishap incident occurred happened took place spot scene site hit rammed crash crashed collided collision \
        speeding rash negligence negligent driving driver vehicle travelling control fire blaze flames broke tender douse \
        smoke brigade rescue rescued operation team reached case registered section ipc fir penal code act booked arrested \
        accused investigation investigating cause caused causing identified according added adding reported report news \
        media statement information informed received call called including allegedly damage damaged sent found help \
        number further source detail known taking trying tried going coming post mortem handed home way side high heavy \
        updated published advertising written edited express web desk ist tnn pti ians ani afp reuters toi tribune times \
        twitter tweeted http https www com html cms ece article articleshow story dcp sho \
        earthquake quake magnitude richter scale depth epicentre epicenter struck geological survey usgs tremor intensity \
        के की का में से को ने पर और है हैं था थी थे गया गई गए हो हुआ हुई हुए कि एक इस यह भी लिए बाद कर लोगों पुलिस बताया मौत \
        घायल हादसे जिले गांव पास ও এবং এই ওই তাঁর থেকে করে হয় হয়েছে এক জন বলে পুলিশ না তিনি দিন থানার এলাকায় কাছে \
        थाना थाने क्षेत्र इलाके स्थित नगर मार्ग रोड शहर जिला अस्पताल जनपद लोग জেলার গ্রামে গ্রামের এলাকার রাস্তায় সড়কে জাতীয়";
    /// What comes before the name of a storm or a volcano.
    pub BEFORE_TITLE = "cyclone typhoon hurricane storm mount mt.";
    /// What follows those words with a capital, and is no such name.
    pub NO_TITLE = "centre center prediction warning watch surge shelter";
}

/// Names that many incidents share: countries, large cities, forces and common surnames.
pub const BROAD: &str = "\
        afghan afghanistan africa african america american asia australia bangladesh brazil britain british \
        canada china chinese colombia congo egypt england ethiopia europe european france french german germany \
        indonesia iran iranian iraq iraqi israel israeli italy italian japan japanese kenya korea korean libya \
        malaysia mexico mexican myanmar nepal nigeria pakistan pak palestinian peru philippines russia russian \
        saudi somali somalia spain sri lanka sudan syria syrian thailand turkey turkish uk ukraine united states \
        us usa un yemen pacific atlantic andhra assam bengal bihar chhattisgarh gujarat haryana himachal jammu \
        jharkhand karnataka kashmir kerala madhya maharashtra nadu odisha pradesh punjab rajasthan tamil \
        telangana uttar uttarakhand up ahmedabad baghdad beijing bengaluru cairo chandigarh chennai coimbatore \
        delhi dhaka gaza ghaziabad gurgaon gurugram hyderabad islamabad jaipur jakarta kabul karachi kolkata \
        lahore london lucknow mogadishu moscow mumbai nairobi noida paris pune shimla srinagar tehran thane \
        tokyo washington york army taliban islamic islamist isis shabaab qaeda lashkar jaish maoist crpf bsf \
        force forces security defence interior meteorological met celsius red cross suv cctv sp nh mla bjp \
        congress ac ahmad ahmed ali devi gupta khan lal mohammad mohammed muhammad patel patil prasad raj ram \
        rao reddy sharma yadav india indian singh kumar";

/// Kinds of building. Two reports that name only different ones are of different incidents.
pub static VENUES: [List; 9] = [
    List::new("factory factories plant mill refinery workshop"),
    List::new("warehouse godown depot"),
    List::new("apartment flat house home residence residential slum hut shanties"),
    List::new("market bazaar mall shop store supermarket showroom"),
    List::new("hotel restaurant cafe bar nightclub pub"),
    List::new("school university"),
    List::new("hospital clinic"),
    List::new("mosque church temple shrine synagogue"),
    List::new("airport"),
];
